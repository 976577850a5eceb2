# docs/nightly.md describes this workflow.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read

concurrency: nightly-${{ github.ref }}

env:
  TARGETS: host arm-hf ppc64 netbsd-x86
  SHARDS: 2

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - id: plan
        run: |
          matrix=$(jq -cn '{target: [env.TARGETS | scan("[^ ,]+")],
                            shard: [range(1; (env.SHARDS | tonumber) + 1)]}')
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  shard:
    needs: plan
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    env:
      TARGET: ${{ matrix.target }}
      SHARD: ${{ matrix.shard }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
      - run: make build-packages && make -j4
      # A target that cannot be set up leaves the run incomplete, which the diff reports.
      - run: build/bringup setup "$TARGET"
        continue-on-error: true
      # From here on, the guest is that target's route.
      - run: build/bringup setup netbsd-x86 --route vm
        if: matrix.target == 'netbsd-x86'
        continue-on-error: true
      - name: Run the shard
        # Red cells (1) and unresolved ones (3) are results, for the diff to judge.
        run: |
          build/bringup run -t "$TARGET" --shard "$SHARD/$SHARDS" --revision "$GITHUB_SHA" \
            -o "shards/$TARGET-$SHARD" || case $? in 1 | 3) ;; *) exit 1 ;; esac
          # An artifact refuses some characters that a case's name may have.
          tar -cf "shard-$TARGET-$SHARD.tar" shards
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.target }}-${{ matrix.shard }}
          path: shard-*.tar
          overwrite: true
          retention-days: 7

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: make build-packages && make -j4
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Fetch the last night
        env:
          GH_TOKEN: ${{ github.token }}
        # The newest artifact, whether its night was red or green.
        run: |
          last=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=night&per_page=100" --jq '
            [.artifacts[] | select(.expired | not) | .workflow_run
             | select(.head_branch == env.GITHUB_REF_NAME and .head_repository_id == .repository_id)
             | .id | select(tostring != env.GITHUB_RUN_ID)] | max // empty')
          if [ -n "$last" ]; then gh run download "$last" --name night --dir last; fi
      - name: Merge
        # Every shard is named, so that a target with none left is missed too.
        run: |
          set --
          for target in $TARGETS; do
            for shard in $(seq "$SHARDS"); do
              if [ -f "shard-$target-$shard.tar" ]; then tar -xf "shard-$target-$shard.tar"; fi
              set -- "$@" "shards/$target-$shard"
            done
          done
          # The baseline hands on the verdicts of the cells that have none tonight.
          if [ -d last ]; then set -- "$@" --baseline last --stay-red; fi
          build/bringup merge "$@" -o night || case $? in 1 | 3) ;; *) exit 1 ;; esac
          if [ -d last ]; then build/bringup report last night || true; fi
          cat night/matrix.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        with:
          name: night
          path: |
            night/*
            !night/cells
          overwrite: true
      - name: Compare with the last night
        # A first night is compared with itself, which still shows whether it is complete.
        run: if [ -d last ]; then build/bringup diff last night; else build/bringup diff night night; fi
