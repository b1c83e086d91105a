name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

env:
  RELEASES_URL: ${{ github.server_url }}/${{ github.repository }}/releases

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        # Each target is built on its own kind of machine, so that the smoke test can run it.
        include:
          - { asset: pablo-linux-x86_64, target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { asset: pablo-linux-aarch64, target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { asset: pablo-macos-arm64, target: aarch64-apple-darwin, runner: macos-latest }
          - { asset: pablo-macos-x86_64, target: x86_64-apple-darwin, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Build
        run: |
          deno install --frozen
          deno run --allow-all scripts/stamp_release.ts "$RELEASES_URL" "$GITHUB_REF_NAME"
          deno task build --release --target ${{ matrix.target }} --output dist/${{ matrix.asset }}
      - name: Smoke test
        run: deno test --allow-all --no-check tests/e2e/smoke_test.ts
        env:
          PABLO_TEST_EXECUTABLE: ${{ github.workspace }}/dist/${{ matrix.asset }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.asset }}
          path: dist/${{ matrix.asset }}
          if-no-files-found: error

  publish:
    needs: [check, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/download-artifact@v4
        with:
          pattern: pablo-*
          path: dist
          merge-multiple: true
      - name: Add the installer and the checksums
        run: |
          deno run --allow-all scripts/stamp_release.ts "$RELEASES_URL" "$GITHUB_REF_NAME"
          cp scripts/install.sh dist/
          cd dist
          sha256sum pablo-* install.sh > sha256sums.txt
      - name: Publish
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
