#!/usr/bin/env bash
# usage: need.sh PACKAGE...
# Installs those of the Debian packages that are missing, or says what to install.
set -euo pipefail

# have looks for a package's files, so that a copy from another source counts too.
have() {
	case $1 in
	postgresql-client) command -v psql ;;
	postgresql) compgen -G '/usr/lib/postgresql/*/bin/postgres' ;;
	isolationtester) compgen -G '/usr/lib/postgresql/*/lib/pgxs/src/test/isolation/isolationtester' ;;
	default-jdk-headless) command -v javac ;;
	prometheus) command -v promtool ;;
	chromium) command -v chromium ;;
	npm) command -v npm ;;
	ieee-data) test -e /usr/share/ieee-data/oui.csv ;;
	*) dpkg-query --show --showformat '${Status}' "$1" | grep 'ok installed' ;;
	esac
} &>/dev/null

missing=()
for package; do
	# Debian ships isolationtester with the client.
	have "$package" || missing+=("${package/#isolationtester/postgresql-client}")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
((EUID == 0)) || apt=(sudo "${apt[@]}")

install() {
	echo "Installing ${missing[*]}..."
	"${apt[@]}" update || true # One unreachable source need not stop the install.
	"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
}

# Standard input and output belong to the caller's real work.
if ! command -v apt-get >/dev/null || ! command -v "${apt[0]}" >/dev/null || ! install </dev/null >&2; then
	echo "need.sh: please install these Debian packages, or their equivalents: ${missing[*]}" >&2
	exit 1
fi
