"""`pentad run` and its auditor, on tiny libraries whose one function tells whose they are."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("PENTAD_BUILD_DIR", Path(__file__).parents[2] / "build/release"))
FOLDERS = {310: "hdf5-1.14", 320: "hdf5-2"}
PRIVATE = "int H5SL_create(void) { return 0; } int H5_private_g = 1;"
USES_PRIVATE = "int H5SL_create(void); int tool(void) { return H5SL_create(); }"
MAIN = """
int puts(const char*); const char* H5open(void); const char* H5LTopen(void);
int main(void) { puts(%s); }
"""


def compile_c(output, source, *needed, flags=()):
    output.parent.mkdir(parents=True, exist_ok=True)
    # An RPATH, as conda and auditwheel write, outranks LD_LIBRARY_PATH.
    paths = [f"-Wl,-rpath,$ORIGIN/{os.path.relpath(path.parent, output.parent)}" for path in needed]
    linking = ["-Wl,--no-as-needed,--disable-new-dtags,-z,now", *paths, *needed]
    subprocess.run(["cc", *flags, "-xc", "-", "-xnone", *linking, "-o", output], input=source, text=True, check=True)
    return output


def library(path, source, *needed, flags=()):
    return compile_c(path, source, *needed, flags=["-shared", "-fPIC", f"-Wl,-soname,{path.name}", *flags])


def core(path, owner="stock", *needed, flags=()):
    source = f'const char* H5open(void) {{ return "{owner}"; }} int H5count(void) {{ static int n; return ++n; }}'
    return library(path, source + (PRIVATE if owner == "stock" else ""), *needed, flags=flags)


def high_level(path, on, owner="stock"):
    source = f'const char* H5LTopen(void) {{ return "{owner} hl"; }}'
    return library(path, source + ("void H5TBmake(void) {}" if owner == "stock" else ""), on)


def program(folder, *needed, call="H5open()", extra=""):
    return compile_c(folder / "program", MAIN % call + extra, *needed)


def run(*command, **environment):
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=60)


def assert_prints(result, output):
    assert (result.returncode, result.stdout, result.stderr) == (0, output + "\n", "")


def assert_left_alone(result, reason, output="stock"):
    assert (result.returncode, result.stdout) == (0, output + "\n")
    assert result.stderr.startswith("pentad: not replacing ")
    assert reason in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("installed") / "with a space"
    for file in "bin/pentad", "lib/pentad/libpentad_run.so":
        (prefix / file).parent.mkdir(parents=True)
        shutil.copy(BUILD / file, prefix / file)
    # As in a wheel.
    codec = library(prefix / "lib/pentad/libcodec-0123abcd.so.1", "")
    for version, name in FOLDERS.items():
        folder = prefix / "lib/pentad" / name
        ours = core(folder / f"libhdf5.so.{version}", f"pentad {version}", codec)
        high_level(folder / f"libhdf5_hl.so.{version}", ours, f"pentad {version}")
    return prefix


@pytest.fixture
def pentad(prefix):
    return lambda *command, **environment: run(prefix / "bin/pentad", "run", *command, **environment)


@pytest.fixture
def python(pentad):
    prelude = (
        "import sys; from ctypes import *\ndef owner(l): l.H5open.restype = c_char_p; return l.H5open().decode()\n"
    )
    return lambda script, *arguments, **env: pentad(sys.executable, "-c", prelude + script, *arguments, **env)


@pytest.fixture
def stock(tmp_path):
    return core(tmp_path / "lib/libhdf5.so.320")


@pytest.mark.parametrize("version", FOLDERS)
def test_the_soname_chooses_the_abi(pentad, tmp_path, version):
    client = program(tmp_path, core(tmp_path / f"lib/libhdf5.so.{version}"))
    assert_prints(run(client), "stock")
    assert_prints(pentad(client), f"pentad {version}")


def test_swaps_the_high_level_library(pentad, tmp_path, stock):
    client = program(tmp_path, high_level(stock.with_name("libhdf5_hl.so.320"), stock), call="H5LTopen()")
    assert_prints(pentad(client), "pentad 320 hl")


def test_swaps_in_children(pentad, tmp_path, stock):
    assert_prints(pentad("sh", "-c", 'cd / && "$0" | cat', program(tmp_path, stock)), "pentad 320")


def test_silences_only_h5pys_version_warning(python):
    script = "from warnings import warn; warn('h5py is running against HDF5 2.2.0'); warn('mine'); warn('other')"
    result = python(script, PYTHONWARNINGS="ignore:mine")
    assert [line for line in result.stderr.splitlines() if "UserWarning" in line] == ["<string>:3: UserWarning: other"]


def test_wheels_share_one_engine_per_abi(python, tmp_path):
    names = ["libhdf5-1a2b3c4d.so.320.0.0", "libhdf5-00ff00ff-12345678.so.320.2.0", "libhdf5-1a2b3c4d.so.310.5.1"]
    modules = [library(tmp_path / f"m{i}.so", "", core(tmp_path / f"libs{i}" / name)) for i, name in enumerate(names)]
    script = "print([(owner(m), m.H5count()) for m in map(CDLL, sys.argv[1:])])"
    assert_prints(python(script, *modules), "[('pentad 320', 1), ('pentad 320', 2), ('pentad 310', 1)]")


@pytest.mark.parametrize("name", ["{}/libhdf5.so.320", "{}/libhdf5.so", "libhdf5.so.320", "libhdf5.so"])
def test_swaps_dlopen_and_leaves_the_stock_library_unmapped(python, stock, name):
    stock.with_name("libhdf5.so").symlink_to(stock.name)
    script = "print(owner(CDLL(sys.argv[1])), sys.argv[2] in open('/proc/self/maps').read())"
    result = python(script, name.format(stock.parent), stock, LD_LIBRARY_PATH=str(stock.parent))
    assert_prints(result, "pentad 320 False")


def test_swaps_what_only_the_loader_can_find(python, stock):
    script = "print(owner(CDLL('libhdf5.so.320')))"
    folder = stock.parent / "glibc-hwcaps/x86-64-v2"
    folder.mkdir(parents=True)
    stock.rename(folder / stock.name)
    if "x86-64-v2 (supported" not in run("ld.so", "--help").stdout:
        pytest.skip("the loader does not search x86-64-v2")
    assert_prints(python(script, LD_LIBRARY_PATH=str(stock.parent)), "pentad 320")


@pytest.mark.parametrize("name", ["libhdf5.so.200", "libhdf5.so.3200", "libhdf5_serial.so.310", "libhdf5-x.so.320"])
def test_leaves_other_abis(pentad, tmp_path, name):
    assert_left_alone(pentad(program(tmp_path, core(tmp_path / name))), "no library with this ABI")


def test_leaves_mpi_builds(pentad, tmp_path):
    parallel = core(tmp_path / "libhdf5.so.320", "stock", library(tmp_path / "libmpi.so.40", ""))
    client = program(tmp_path, high_level(tmp_path / "libhdf5_hl.so.320", parallel), call="H5LTopen()")
    assert_left_alone(pentad(client), "built for MPI", "stock hl")


def test_leaves_versioned_symbols(pentad, tmp_path):
    versioned = core(tmp_path / "libhdf5.so.320", flags=["-Wl,--default-symver"])
    assert_left_alone(pentad(program(tmp_path, versioned)), "versioned symbols")


@pytest.mark.parametrize(
    ("extra", "symbol"),
    [(USES_PRIVATE, "H5SL_create"), ("extern int H5_private_g; int f(void) { return H5_private_g; }", "H5_private_g")],
)
def test_leaves_a_program_that_needs_more(pentad, tmp_path, stock, extra, symbol):
    assert_left_alone(pentad(program(tmp_path, stock, extra=extra)), f"program needs {symbol}")


def test_sees_users_that_are_not_loaded_yet(pentad, tmp_path, stock):
    tools = library(stock.with_name("libhdf5_tools.so.320"), USES_PRIVATE, stock)
    client = program(tmp_path, stock, library(stock.with_name("libmiddle.so"), "", tools))
    assert_left_alone(pentad(client), "libhdf5_tools.so.320 needs H5SL_create")


def test_leaves_both_libraries_if_one_falls_short(pentad, tmp_path, stock):
    both = stock, high_level(stock.with_name("libhdf5_hl.so.320"), stock)
    client = program(tmp_path, *both, extra="void H5TBmake(void); void f(void) { H5TBmake(); }")
    assert_left_alone(pentad(client), "needs H5TBmake")


def test_ignores_similar_names_from_other_libraries(pentad, tmp_path, stock):
    plugin = library(stock.with_name("libplugin.so"), "void H5Z_zfp(void) {}", stock)
    client = program(tmp_path, stock, plugin, extra="void H5Z_zfp(void); void f(void) { H5Z_zfp(); }")
    assert_prints(pentad(client), "pentad 320")


def test_explains_a_user_that_comes_too_late(python, stock):
    tools = library(stock.with_name("libtools.so"), USES_PRIVATE, stock)
    late = python("CDLL(sys.argv[1]); CDLL(sys.argv[2])", stock, tools)
    assert late.returncode == 1
    assert late.stderr.startswith(f"pentad: already replaced {stock}, but {tools} needs H5SL_create")
    assert_left_alone(python("CDLL(sys.argv[2]); print(owner(CDLL(sys.argv[1])))", stock, tools), "H5SL_create")


@pytest.mark.parametrize("size", [0, 10, 64, 100])
def test_a_damaged_library_is_for_the_loader_to_refuse(python, stock, size):
    os.truncate(stock, size)
    assert_prints(python("try: CDLL(sys.argv[1])\nexcept OSError: print('refused')", stock), "refused")


def test_says_so_if_our_library_is_missing(prefix, tmp_path, stock):
    partial = shutil.copytree(prefix, tmp_path / "partial", ignore=shutil.ignore_patterns("hdf5-2"))
    assert_left_alone(run(partial / "bin/pentad", "run", program(tmp_path, stock)), "cannot read")


def test_leaves_room_for_static_tls(pentad, tmp_path, stock):
    source = "__thread char room[6000]; char* get(void) { return room; }"
    allocator = library(stock.with_name("liballocator.so"), source, flags=["-ftls-model=initial-exec"])
    assert_prints(pentad(program(tmp_path, stock, allocator)), "pentad 320")


def test_the_auditor_needs_only_libc_and_hooks_no_calls():
    listing = run("readelf", "--wide", "--dynamic", "--dyn-syms", "--segments", BUILD / "lib/pentad/libpentad_run.so")
    lines = listing.stdout.splitlines()
    assert [line.split()[-1] for line in lines if "(NEEDED)" in line and "ld-linux" not in line] == ["[libc.so.6]"]
    assert {line.split()[-1] for line in lines if " la_" in line} == {"la_version", "la_objsearch", "la_objopen"}
    assert " TLS " not in listing.stdout


@pytest.mark.parametrize("separator", [[], ["--"]])
def test_keeps_arguments(pentad, separator):
    arguments = ["--help", "-h", "--", "", "a b", "ls", "run", "--version", "++", "[1,2]"]
    assert pentad(*separator, "printf", "%s\n", *arguments).stdout.splitlines() == arguments


def test_runs_a_command_named_like_a_subcommand(pentad):
    assert_prints(pentad("ls", "-d", "/"), "/")


def test_keeps_exit_status_and_signals(pentad):
    assert pentad("sh", "-c", "exit 42").returncode == 42
    assert pentad("sh", "-c", "kill -TERM $$").returncode == -signal.SIGTERM
    dispositions = "grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"
    assert pentad(*dispositions).stdout == run(*dispositions).stdout


def test_reports_what_it_cannot_run(pentad, tmp_path):
    for command, status in ([tmp_path / "absent"], 127), ([tmp_path], 126), ([], 2), (["--"], 2), (["--bad", "ls"], 2):
        result = pentad(*command)
        assert (result.returncode, result.stderr[:8], result.stderr.count("\n")) == (status, "pentad: ", 1)
    assert "COMMAND" in pentad("--help").stdout


def test_nests_and_keeps_the_users_settings(pentad, prefix, tmp_path):
    other = library(tmp_path / "other.so", "unsigned la_version(unsigned version) { return version; }")
    inner = shutil.copytree(prefix, tmp_path / "inner")
    settings = {"LD_AUDIT": str(other), "GLIBC_TUNABLES": "glibc.malloc.arena_max=2"}
    audit, tunables = pentad(inner / "bin/pentad", "run", "printenv", *settings, **settings).stdout.splitlines()
    assert audit == f"{inner}/lib/pentad/libpentad_run.so:{other}"
    assert tunables.split(":")[1:] == [settings["GLIBC_TUNABLES"]]


@pytest.mark.parametrize(("folder", "reason"), [("a:b", "colon"), ("x" * 250, "over 254 bytes")], ids=["colon", "long"])
def test_refuses_a_folder_that_the_loader_would_skip(prefix, tmp_path, folder, reason):
    result = run(shutil.copytree(prefix, tmp_path / folder) / "bin/pentad", "run", "true")
    assert result.returncode == 1
    assert reason in result.stderr


def test_julia_is_given_preferences_that_lead_to_our_libraries():
    script = """
import ctypes, os, tomllib
first, *rest = os.environ["JULIA_LOAD_PATH"].split(":")
names = tomllib.load(open(first + "/Project.toml", "rb"))["preferences"]["HDF5"]
assert ctypes.CDLL(names["libhdf5_hl"]).H5DSis_scale and ctypes.CDLL(names["libhdf5"]).H5Literate
assert "/pentad/hdf5-1.14/libhdf5.so" in open("/proc/self/maps").read()
print(rest, os.environ["JULIA_PROJECT"])
"""
    twice = [BUILD / "bin/pentad", "run"] * 2
    result = run(*twice, sys.executable, "-c", script, JULIA_LOAD_PATH="mine:", JULIA_PROJECT="@.")
    assert_prints(result, "['mine', ''] @.")
