# To build it: make dist && rpmbuild -tb claude-safe-*.tar.gz

# Some of our scripts run in system images that have /bin/sh but no /usr/bin/sh.
%undefine __brp_mangle_shebangs
%global __provides_exclude_from ^%{_libexecdir}/

Name:           claude-safe
Version:        0.3.0
Release:        1%{?dist}
Summary:        Give Claude Code a project and nothing else
License:        ISC
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  git-core
BuildRequires:  make
BuildRequires:  pkgconfig(cmocka)
BuildRequires:  pkgconfig(jansson) >= 2.13
BuildRequires:  pkgconfig(libacl)
BuildRequires:  pkgconfig(libcurl) >= 7.77
BuildRequires:  pkgconfig(libseccomp) >= 2.5

Requires:       acl
Requires:       bubblewrap
Requires:       git-core
Requires:       shadow-utils
Requires:       socat
Requires:       sudo
Requires:       tar
Recommends:     ca-certificates
# RHEL has this only in EPEL.
Recommends:     ripgrep
Suggests:       podman

%description
Runs Claude Code under an account of its own, in a view that holds only the
project, behind a proxy that reaches only allowed hosts.

The package itself makes no account. The first run of claude-safe offers each
person a set-up, which they undo with claude-safe-uninstall. Removing the
package names the set-ups that are left.

%prep
%autosetup

%build
%configure --disable-silent-rules
%make_build

%install
%make_install

%check
%make_build check

%preun
if [ "$1" -eq 0 ]; then
    %{_libexecdir}/%{name}/warn-of-set-ups %{_localstatedir} || :
fi

%files
%license LICENSE
%doc CHANGELOG.md README.md docs
%{_bindir}/claude-safe*
%{_bindir}/sync-aiignore
%{_bindir}/sync-deny-paths
%{_libexecdir}/%{name}/
%{_datadir}/%{name}/
%{_datadir}/bash-completion/
%{_datadir}/fish/
%{_datadir}/zsh/
%{_mandir}/man1/*.1*
%{_mandir}/man5/*.5*

%changelog
* Fri Jan 01 2027 The claude-safe authors <maintainers@users.noreply.claudesafe.example> - 0.3.0-1
- The first RPM package. See CHANGELOG.md.
