//! The built-in wrappers. The first row that fits is used.

use super::Wrapper;

/// Any number of operands.
const MANY: usize = usize::MAX;

pub const fn wrapper<'a>(command: &'a str, value_flags: &'a str) -> Wrapper<'a> {
    Wrapper {
        command,
        value_flags,
        user_value_flags: &[],
        operands: 0,
        command_flags: "",
        script_flags: "",
        directory_flags: "",
        package_flags: "",
        detach_flags: "",
        idle_flags: "",
        placeholder_flags: "",
        joins: false,
        opens_shell: false,
        versioned: false,
        detaches: false,
        repeats: false,
        remote: false,
    }
}

/// A wrapper whose command follows `--`.
const fn separated(command: &'static str) -> Wrapper<'static> {
    Wrapper { operands: MANY, command_flags: "--", ..wrapper(command, "") }
}

const fn remote_script(command: &'static str, script_flags: &'static str) -> Wrapper<'static> {
    Wrapper { operands: MANY, script_flags, remote: true, ..wrapper(command, "") }
}

const fn container(command: &'static str) -> Wrapper<'static> {
    let value_flags = "-a -c -e -H -h -l -m -p -u -v -w --add-host --attach --cap-add --cap-drop \
        --cidfile --config --context --cpus --detach-keys --device --dns --entrypoint --env \
        --env-file --expose --file --gpus --group-add --host --hostname --index --ipc --label --link \
        --log-driver --log-level --memory --mount --name --net --network --pid --platform --profile \
        --project-directory --project-name --publish --pull --restart --runtime --security-opt \
        --shm-size --tmpfs --ulimit --user --userns --volume --volumes-from --workdir -f";
    Wrapper {
        operands: 1,
        detach_flags: "-d --detach",
        remote: true,
        ..wrapper(command, value_flags)
    }
}

const fn cluster(command: &'static str) -> Wrapper<'static> {
    let value_flags = "-c -n --container --context --kubeconfig --namespace";
    Wrapper { operands: 1, remote: true, ..wrapper(command, value_flags) }
}

const fn npx(command: &'static str) -> Wrapper<'static> {
    Wrapper {
        script_flags: "-c --call",
        directory_flags: "--prefix --cwd",
        package_flags: "-w --workspace",
        versioned: true,
        ..wrapper(command, "-p --package --registry --cache --loglevel --node-options")
    }
}

const fn uv(command: &'static str) -> Wrapper<'static> {
    let value_flags = "-p -w -i -f --python --with --with-editable --with-requirements --from --extra \
        --no-extra --group --no-group --only-group --env-file --index --index-url --default-index \
        --extra-index-url --find-links --project --config-file --cache-dir --color --resolution \
        --prerelease --exclude-newer --link-mode --python-platform --python-preference";
    Wrapper {
        directory_flags: "--directory",
        package_flags: "--package",
        versioned: true,
        ..wrapper(command, value_flags)
    }
}

const fn conda(command: &'static str) -> Wrapper<'static> {
    Wrapper { directory_flags: "--cwd", ..wrapper(command, "-n -p --name --prefix") }
}

const fn timeout(command: &'static str) -> Wrapper<'static> {
    Wrapper { operands: 1, ..wrapper(command, "-k -s --kill-after --signal") }
}

#[rustfmt::skip]
pub static WRAPPERS: &[Wrapper] = &[
    // The shell and the system
    wrapper("builtin", ""),
    wrapper("busybox", ""),
    wrapper("caffeinate", "-t -w"),
    wrapper("chronic", ""),
    Wrapper { operands: 1, ..wrapper("chrt", "") },
    Wrapper { idle_flags: "-v -V", ..wrapper("command", "") },
    wrapper("doas", "-u -C"),
    Wrapper { script_flags: "-S --split-string", directory_flags: "-C --chdir", ..wrapper("env", "-u -P --unset") },
    wrapper("exec", "-a"),
    Wrapper { operands: 1, script_flags: "-c --command", ..wrapper("flock", "-w -E --timeout --wait --conflict-exit-code") },
    timeout("gtimeout"),
    wrapper("ionice", "-c -n --class --classdata"),
    wrapper("nice", "-n --adjustment"),
    wrapper("nocorrect", ""),
    wrapper("noglob", ""),
    wrapper("nohup", ""),
    Wrapper { operands: 1, script_flags: "-c --command", ..wrapper("script", "") },
    Wrapper { detach_flags: "-f --fork", ..wrapper("setsid", "") },
    wrapper("stdbuf", "-i -o -e --input --output --error"),
    wrapper("strace", "-e -o -p -s -u -E -P"),
    Wrapper { operands: MANY, script_flags: "-c --command", opens_shell: true, ..wrapper("su", "-s -g --shell --group") },
    Wrapper {
        directory_flags: "-D --chdir", detach_flags: "-b --background", idle_flags: "-e -l -v --edit --list", opens_shell: true,
        ..wrapper("sudo", "-C -g -h -p -R -T -U -u --group --host --prompt --user")
    },
    Wrapper { operands: 1, ..wrapper("taskset", "") },
    wrapper("time", "-f -o --format --output"),
    timeout("timeout"),
    wrapper("unbuffer", ""),
    wrapper("winpty", ""),
    wrapper("xvfb-run", "-e -f -n -p -s -w --auth-file --error-file --server-args --server-num"),

    // Again and again, or in the background
    Wrapper { joins: true, repeats: true, ..wrapper("watch", "-n -q --interval --equexit") },
    Wrapper {
        placeholder_flags: "-I -J", repeats: true,
        ..wrapper("xargs", "-a -d -E -L -n -P -s --arg-file --delimiter --max-args --max-chars --max-procs")
    },
    Wrapper { detach_flags: "-d", ..wrapper("screen", "-c -S -t -p -X") },
    Wrapper {
        directory_flags: "-c", joins: true, detaches: true,
        ..wrapper("tmux new|new-session|new-window|neww|split-window|splitw", "-e -f -F -l -L -n -s -S -t -x -y")
    },

    // Other machines and containers
    Wrapper { joins: true, opens_shell: true, remote: true, ..wrapper("adb shell", "-s") },
    container("docker exec|run"),
    container("docker container|compose exec|run"),
    container("docker-compose exec|run"),
    container("nerdctl exec|run"),
    container("podman exec|run"),
    container("podman container|compose exec|run"),
    container("podman-compose exec|run"),
    cluster("kubectl exec"),
    cluster("oc exec"),
    Wrapper {
        operands: 1, detach_flags: "-f", joins: true, opens_shell: true, remote: true,
        ..wrapper("ssh", "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w")
    },
    remote_script("gcloud compute ssh", "--command"),
    remote_script("vagrant ssh", "-c --command"),
    wrapper("sshpass", "-d -f -p -P"),
    Wrapper { remote: true, ..wrapper("wsl", "-d -u --cd --distribution --user") },

    // JavaScript
    npx("bun x"),
    npx("bunx"),
    wrapper("c8", "-r -o -x -n --reporter --reports-dir --exclude --include"),
    wrapper("corepack", ""),
    wrapper("cross-env", ""),
    separated("dotenv-cli"),
    npx("npm exec|x"),
    npx("npx"),
    wrapper("nyc", "-r -x -n --reporter --report-dir --exclude --include"),
    Wrapper { directory_flags: "-C --dir", package_flags: "-F --filter", versioned: true, ..wrapper("pnpm exec|dlx", "--package") },
    npx("pnpx"),
    npx("yarn exec|dlx"),

    // Python and Ruby
    wrapper("bundle exec", "--gemfile"),
    conda("conda run"),
    Wrapper { command_flags: "-m", ..wrapper("coverage run", "--source --include --omit --rcfile --data-file --context --concurrency") },
    wrapper("hatch run", "-e --env"),
    conda("mamba run"),
    conda("micromamba run"),
    Wrapper { directory_flags: "-p --project", ..wrapper("pdm run", "--venv") },
    wrapper("pipenv run", ""),
    Wrapper { versioned: true, ..wrapper("pipx run", "--spec --python") },
    wrapper("pixi run", "-e --environment --manifest-path"),
    Wrapper { directory_flags: "-C --directory", ..wrapper("poetry run", "-P --project") },
    Wrapper { command_flags: "-m", idle_flags: "-c", ..wrapper("python", "-W -X") },
    wrapper("rye run", ""),
    uv("uv run"),
    uv("uv tool run"),
    uv("uvx"),

    // Tool versions, secrets and proxies
    wrapper("asdf exec", ""),
    separated("aws-vault exec"),
    wrapper("devbox run", "-c -e --config --env"),
    Wrapper { operands: 1, ..wrapper("direnv exec", "") },
    separated("doppler run"),
    separated("dotenv"),
    wrapper("dotenv", "-e -f -v"),
    separated("dotenvx run"),
    separated("fnm exec"),
    separated("infisical run"),
    Wrapper { script_flags: "-c --command", directory_flags: "-C --cd", ..separated("mise exec|x") },
    Wrapper { directory_flags: "-C --cd", ..wrapper("mise exec|x", "") },
    Wrapper { command_flags: "-c --command", ..separated("nix develop|shell") },
    Wrapper { operands: MANY, script_flags: "--run --command", ..wrapper("nix-shell", "") },
    separated("op run"),
    separated("op plugin run"),
    wrapper("pyenv exec", ""),
    wrapper("rbenv exec", ""),
    wrapper("rtk proxy|test|err|summary", ""),
    wrapper("rtk", ""),
    Wrapper { operands: 1, ..wrapper("rustup run", "") },
    wrapper("volta run", "--node --npm --pnpm --yarn --env"),
    wrapper("xcrun", "--sdk --toolchain"),
];
