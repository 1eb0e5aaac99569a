name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ubuntu:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The tests of upgrades build an earlier release.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      # The tests' throwaway host cannot load an AppArmor profile of its own.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # Ubuntu as users have it, with AppArmor's restriction of user namespaces.
  ubuntu-restricted:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # These machines let everyone write there, which the audit would fail.
      - run: sudo chmod -R go-w /opt /usr/local /usr/share
      - run: sudo env "PATH=$PATH" npm install --global @anthropic-ai/claude-code
      - run: ./install.sh --yes
      - run: tests/on-linux
      - run: claude-safe-uninstall --yes

  # Each gets only what the test needs: install.sh has to find the rest.
  distribution:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: fedora
            image: fedora:latest
            install: dnf -y install diffutils gawk libcmocka-devel npm python3 sudo
          - name: arch
            image: archlinux:latest
            install: pacman -Syu --noconfirm cmocka diffutils npm python sudo
          - name: alpine
            image: alpine:latest
            install: apk add bash cmocka-dev libgcc libstdc++ npm python3 shadow sudo
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      IMAGE: ${{ matrix.image }}
      INSTALL: ${{ matrix.install }}
      AS_ALICE: >-
        docker exec --user alice --workdir /home/alice/source
        --env USE_BUILTIN_RIPGREP=0 host sh -ec
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The container needs to make namespaces, and a home that has ACLs.
      - name: Start the host
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          docker run --detach --init --privileged --name host --volume /home \
            --volume "$PWD:/source:ro" "$IMAGE" sleep 1800
          docker exec host sh -c "$INSTALL"
          docker exec host npm install --global @anthropic-ai/claude-code
      # Ubuntu's AppArmor keeps PAM from reading a shadow file that has mode 0.
      - name: Add a user
        run: |
          docker exec host sh -ec 'useradd --create-home alice
            chmod u+r /etc/shadow
            echo "alice ALL=(ALL:ALL) NOPASSWD: ALL" >/etc/sudoers.d/alice
            chmod 440 /etc/sudoers.d/alice
            cp -R /source /home/alice/source
            chown -R alice:alice /home/alice/source'
      - run: $AS_ALICE './install.sh --yes'
      - run: $AS_ALICE 'make -C build-install -j4 check VERBOSE=1'
      - run: $AS_ALICE tests/on-linux
      - run: $AS_ALICE 'claude-safe-uninstall --yes'

  macos:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: brew install autoconf automake cmocka jansson pkgconf
      - name: Build, and run the unit tests
        run: |
          ./autogen.sh
          mkdir build
          cd build
          ../configure --enable-werror
          make -j3 check VERBOSE=1
      - run: npm install --global @anthropic-ai/claude-code
      - run: ./install.sh --yes
      - run: tests/on-macos
      # These machines have SIP off, which is the one failure to expect. It
      # would also keep the proof's session from starting.
      - name: Audit
        if: ${{ !cancelled() }}
        run: |
          echo skip-checks >>~/.config/claude-safe/config
          claude-safe-audit --json >audit.json || true
          jq . audit.json
          jq -e 'any(.findings[]; .group == "proof") and
            all(.findings[]; .id == "sip" or .status == "pass" or .status == "warn")' audit.json
      - name: Uninstall
        if: ${{ !cancelled() }}
        run: |
          claude-safe-uninstall --yes
          test -z "$(sudo find /private/etc/sudoers.d -name '*claude-safe*')"
          sudo make -C build-install uninstall
      - name: Build the formula
        if: ${{ !cancelled() }}
        run: |
          git checkout -B main
          brew tap local/claude-safe "$PWD"
          brew install --HEAD local/claude-safe/claude-safe
          brew test local/claude-safe/claude-safe
