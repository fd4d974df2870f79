name: tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      # Tests compare the bytes of files, so Git must not change their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py demo
      # With CI set, a missing browser or Java would fail a test and not skip it.
      - run: env -u CI python run.py test
        shell: bash

  downloads:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends wine wine64 nsis binutils-mingw-w64-x86-64 locales chromium
      - run: python run.py windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/rocwise-*-windows*
          compression-level: 0

  install:
    needs: downloads
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - name: Install, run the demo and uninstall
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\ROC 分析"
          Start-Process (Get-Item *-setup.exe).FullName "/S /D=$folder" -Wait
          & "$folder\rocwise.exe" demo -o demo.docx
          if ($LASTEXITCODE) { throw "The installed demo failed" }
          Start-Process "$folder\rocwise-uninstall.exe" /S -Wait
          if (Test-Path $folder) { throw "Uninstalling left files" }
      - name: Unpack the ZIP and run the demo
        shell: pwsh
        run: |
          Expand-Archive (Get-Item *-windows.zip).FullName "便携 版"
          & ".\便携 版\rocwise.exe" demo -o portable.docx
