# A board that costs nothing to host. Copy this to .github/workflows/ in your fork, and under
# Settings > Pages choose GitHub Actions as the source. More is in docs/operating.md.

name: Job board

on:
  schedule:
    - cron: "17,47 * * * *"
  workflow_dispatch:
    inputs:
      hide:
        description: "Take down: SOURCE:ID, a URL or company:NAME"
      submit:
        description: "List a job: its URL"
      title:
        description: "The submitted job's title"
      company:
        description: "The submitted job's company"
      location:
        description: "The submitted job's location (optional)"

# Two runs that began from one state would both post the same jobs.
concurrency:
  group: job-board
  cancel-in-progress: false

permissions: {}

jobs:
  board:
    # A branch has a cache of its own, so it too would repeat posts.
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    env:
      # One line for each ${NAME} in config.toml, such as:
      # BLUESKY_APP_PASSWORD: ${{ secrets.BLUESKY_APP_PASSWORD }}
      STATE: jobwire.backup
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install
        run: pip install --constraint constraints.txt .

      - id: pages
        uses: actions/configure-pages@v6
      - name: Learn the address # for base_url = "${BASE_URL}" in [web]
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
        run: echo "BASE_URL=$ADDRESS" >> "$GITHUB_ENV"

      # Pull requests can read the cache, so it holds a backup, which has no login tokens.
      - uses: actions/cache/restore@v5
        with:
          path: ${{ env.STATE }}
          key: jobwire-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: jobwire-
      - name: Load the state
        id: load
        run: if [ -f "$STATE" ]; then jobwire restore --resume "$STATE"; fi

      - name: Hide
        if: inputs.hide
        env:
          WHAT: ${{ inputs.hide }}
        run: jobwire hide -- "$WHAT"
      - name: Submit
        if: inputs.submit
        env:
          URL: ${{ inputs.submit }}
          TITLE: ${{ inputs.title }}
          COMPANY: ${{ inputs.company }}
          LOCATION: ${{ inputs.location }}
        run: jobwire submit --title="$TITLE" --company="$COMPANY" --location="$LOCATION" -- "$URL"

      - name: Fetch and post
        timeout-minutes: 20 # leaves time to save the state
        run: |
          jobwire run --once || status=$?
          if [ "${status:-0}" = 1 ]; then
            echo "::warning::A source or channel failed. The rest of the work was done."
          else
            exit "${status:-0}"
          fi

      - name: Write the state
        id: write
        if: always() && steps.load.outcome == 'success'
        run: jobwire backup "$STATE"
      - uses: actions/cache/save@v5
        if: always() && steps.write.outcome == 'success'
        with:
          path: ${{ env.STATE }}
          key: jobwire-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Export
        id: export
        if: ${{ !cancelled() && steps.load.outcome == 'success' }}
        run: jobwire export _site
      - uses: actions/upload-pages-artifact@v5
        id: upload
        if: ${{ !cancelled() && steps.export.outcome == 'success' }}
        with:
          path: _site
      - uses: actions/deploy-pages@v5
        id: deploy
        if: ${{ !cancelled() && steps.upload.outcome == 'success' }}
