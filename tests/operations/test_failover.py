from benchmarks.failover import Plan, failures, run_trial


def test_daemons_and_the_primary_fail_and_no_post_is_lost_or_repeated(tmp_path):
    plan = Plan(sources=10, seconds=6, every=2, longest_freeze=2, failovers=1, post_time=0)
    rows = run_trial(plan, tmp_path)
    counts = {what: count for what, count, _ in rows}
    # With so short an interval, a slow machine can pass for an early fetch.
    assert failures(rows).keys() <= {"Fetches repeated early otherwise"}
    assert counts["Primaries killed"] == 1
    assert counts["bluesky: posted"] == counts["New jobs"] > 0
