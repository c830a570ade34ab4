# Sourced by the other scripts. Each step inspects what is installed and changes only what is
# missing, so a finished set-up makes no network request. Steps write to standard error only, so
# that the game's standard input and output pass through untouched.
set -euo pipefail
root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
venv=$root/.venv
python=$venv/bin/python
python_version=$(<"$root/.python-version")
uv_requirement='uv>=0.14.1'
audio_packages=(libportaudio2 libasound2-plugins espeak-ng)

exit_with_error() {
  echo "$1" >&2
  exit 1
}

# run_with_lock COMMAND...: run it in the checkout, while no other copy of the set-up is running.
run_with_lock() (
  cd "$root"
  if command -v flock >/dev/null && ! flock --timeout 2 9; then
    echo "Waiting for another copy of the set-up to finish."
    flock 9
  fi
  "$@"
) 9<"$root" >&2

# install_system_packages PACKAGE...: a failure is only a warning, since typed play needs none.
install_system_packages() {
  command -v apt-get >/dev/null || return 0
  local missing=() installed package answer sudo=
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  echo "These system packages are needed: ${missing[*]}"
  if [ -t 0 ]; then
    read -rp "Install them now? [Y/n] " answer
    [[ $answer != [nN]* ]] || return 0
  fi
  [ "$(id -u)" = 0 ] || sudo=sudo
  {
    $sudo apt-get update -qq || true # one unreachable source need not stop the installation
    $sudo env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends --no-remove "${missing[@]}"
  } </dev/null ||
    echo "apt-get failed with the error above. To finish, run: sudo apt install ${missing[*]}"
}

# Outside the checkout, where .python-version cannot make pyenv select a version that it lacks.
run_system_python() (cd / && python3 "$@" </dev/null)

has_system_module() { run_system_python -c "import $1" 2>/dev/null; }

install_uv() {
  local staging=$root/.uv.partial
  local pip_arguments=(-m pip install --quiet --disable-pip-version-check --only-binary :all:
    --target "$staging/uv" "$uv_requirement")
  echo "Installing uv in $root/.uv."
  rm -rf "$staging" "$root/.uv"
  export PIP_ROOT_USER_ACTION=ignore PIP_REQUIRE_VIRTUALENV=false PIP_USER=false
  if has_system_module pip; then
    run_system_python "${pip_arguments[@]}"
  else
    has_system_module ensurepip || install_system_packages python3-venv
    has_system_module ensurepip ||
      exit_with_error "Installing uv needs python3 with pip or ensurepip. Install pip, or uv itself."
    run_system_python -m venv "$staging/pip" &&
      "$staging/pip/bin/python" "${pip_arguments[@]}" </dev/null
  fi || exit_with_error "Installing $uv_requirement failed with the error above."
  mv "$staging/uv" "$root/.uv"
  rm -rf "$staging"
}

# Sets `uv` to the executable on PATH, or else to the checkout's own.
ensure_uv() {
  uv=$(command -v uv) && return
  uv=$root/.uv/bin/uv
  "$uv" --version &>/dev/null || install_uv
}

is_venv_usable() {
  [ -f "$venv/pyvenv.cfg" ] && [[ $("$python" --version 2>/dev/null) == "Python $python_version."* ]]
}

# The old environment is deleted only once its replacement exists.
create_venv() {
  local staging=$venv.partial
  echo "Creating a Python $python_version environment in $venv."
  rm -rf "$staging"
  "$uv" venv --quiet --no-project --relocatable --prompt voice-game --python "$python_version" \
    "$staging" </dev/null ||
    exit_with_error "Creating a Python $python_version environment failed with the error above."
  rm -rf "$venv"
  mv "$staging" "$venv"
}

# install_python_packages LOCK_FILE...: `uv pip sync` would remove the packages that they omit.
install_python_packages() {
  local install=("$uv" pip install --python "$python" --no-deps "${@/#/--requirement=}" -r -)
  # The project is named on standard input: as an argument, uv would rebuild it at every start.
  local project='--editable .'
  # The usual case: every package is installed already, or is in uv's cache.
  "${install[@]}" --offline <<<"$project" &>/dev/null && return
  echo "Installing the Python packages in $*."
  "${install[@]}" <<<"$project" ||
    exit_with_error "Installing the Python packages failed with the error above."
}

ensure_environment() {
  ensure_uv
  is_venv_usable || create_venv
  install_python_packages "$@"
}

fetch_models() { "$python" -P -m voice_game fetch </dev/null >&2; }

set_up_game() {
  run_with_lock install_system_packages "${audio_packages[@]}"
  run_with_lock ensure_environment requirements.lock
}

set_up_development() {
  run_with_lock install_system_packages "${audio_packages[@]}" pulseaudio pulseaudio-utils chromium
  run_with_lock ensure_environment requirements.lock requirements-dev.lock
  fetch_models
}
