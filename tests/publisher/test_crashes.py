from benchmarks.crashes import crash_run


async def test_a_short_crash_run_loses_and_doubles_nothing(tmp_path):
    results = await crash_run(tmp_path, jobs=30, kills=3, seed=1)
    assert len(results) == 8
    assert sum(result.faults for result in results) > 0
    assert [result for result in results if not result.holds] == []
