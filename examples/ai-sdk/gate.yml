# Copy to .github/workflows/, and set the variable SAMEBYTES_GIT_URL to samebytes' repository, then
# @ and a commit. To accept a change, run the record line, and then:
#   samebytes drift --update baseline.jsonl calls.jsonl
on: pull_request
permissions:
  contents: read
jobs:
  requests:
    runs-on: ubuntu-latest
    env:
      SAMEBYTES: git+${{ vars.SAMEBYTES_GIT_URL }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: pip install "$SAMEBYTES"
      - run: npm install
      - run: samebytes record --keep-body --tools 'get_*' -- node agent.mjs
      - run: samebytes drift --strict --report report.md baseline.jsonl calls.jsonl
      - if: always()
        run: cat report.md >> "$GITHUB_STEP_SUMMARY"
