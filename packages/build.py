"""Makes the tarball, the wheel and the npm package from a build: build.py BUILD_FOLDER OUT_FOLDER

Each carries the program and every library but the C library's own, which the program finds in
../lib/sitecall.
"""

import base64
import csv
import hashlib
import io
import json
import platform
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

Files = dict[str, bytes]

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
SUMMARY = "Turns websites into typed operations"
NODE_PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}
# These belong with the system's loader, and cannot be mixed with another's.
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so\.\d+")
# The program opens these on first use, so the loader does not list them.
OPENED_LATER = ["libexpat.so.1", "libcsv.so.3", "liblz4.so.1", "libmicrohttpd.so.12"]
# Every entry has the same date. Zip has no earlier date than this.
DATE = (1980, 1, 1, 0, 0, 0)
TIME = 315532800


def output(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def find_libraries(program: Path) -> dict[str, Path]:
    icu = "libicui18n.so." + output("pkg-config", "--modversion", "icu-i18n").split(".")[0]
    found = {name: Path(output("cc", f"-print-file-name={name}").strip())
             for name in [*OPENED_LATER, icu]}
    for name, path in re.findall(r"(\S+) => (\S+)", output("ldd", program, *found.values())):
        if not GLIBC.fullmatch(name):
            found[name] = Path(path)
    return found


def find_notices(libraries: dict[str, Path]) -> Files:
    """Returns the copyright file and the version of each Debian package that a library is from."""
    patterns = [f"*/{path.resolve().parent.name}/{path.resolve().name}"
                for path in libraries.values()]
    packages = sorted({line.split(":")[0] for line in output("dpkg", "-S", *patterns).splitlines()})
    notices = {f"{name}.txt": Path("/usr/share/doc", name, "copyright").read_bytes()
               for name in packages}
    for path in Path("/usr/share/common-licenses").iterdir():
        notices[f"common-licenses/{path.name}"] = path.read_bytes()
    notices["sources.txt"] = output(
        "dpkg-query", "-W", "-f", "${Package}: source ${source:Package} ${source:Version}\n",
        *packages).encode()
    return notices


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def newest_glibc(files: Files) -> str:
    """Returns the version that the files need, as 2_36. Packed relocations came with 2.36."""
    minors = [int(minor) if minor else 36 for content in files.values()
              for minor in re.findall(rb"\0GLIBC_(?:2\.(\d+)|ABI_DT_RELR)", content)]
    return f"2_{max(minors)}"


def mode_of(name: str) -> int:
    return 0o755 if Path(name).name == "sitecall" else 0o644


def write_tarball(path: Path, files: Files) -> None:
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), mode_of(name), TIME
            archive.addfile(entry, io.BytesIO(content))


def record_of(files: Files, own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()


def write_wheel(out: Path, version: str, program: bytes, libraries: Files, notices: Files) -> None:
    """Installers put `scripts` into a prefix's bin, and `data` into the prefix itself."""
    glibc = newest_glibc({**libraries, "": program})
    tag = f"py3-none-manylinux_{glibc}_{platform.machine()}"
    stem = f"sitecall-{version}"
    files = {
        **{f"sitecall/{name}": (HERE / "python/sitecall" / name).read_bytes()
           for name in ("__init__.py", "py.typed")},
        f"{stem}.data/scripts/sitecall": program,
        **under(f"{stem}.data/data/lib/sitecall", libraries),
        **under(f"{stem}.dist-info/licenses", notices),
        f"{stem}.dist-info/METADATA": (
            f"Metadata-Version: 2.1\nName: sitecall\nVersion: {version}\nSummary: {SUMMARY}\n"
            "License: MIT\nRequires-Python: >=3.9\nDescription-Content-Type: text/markdown\n\n"
        ).encode() + (ROOT / "README.md").read_bytes(),
        f"{stem}.dist-info/WHEEL": (
            f"Wheel-Version: 1.0\nGenerator: sitecall\nRoot-Is-Purelib: false\nTag: {tag}\n"
        ).encode(),
    }
    record = f"{stem}.dist-info/RECORD"
    files[record] = record_of(files, record)
    with zipfile.ZipFile(out / f"{stem}-{tag}.whl", "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, DATE)
            entry.external_attr = (0o100000 | mode_of(name)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_node_package(out: Path, version: str, tree: Files) -> None:
    manifest = {**json.loads((HERE / "node/package.json").read_text()), "version": version,
                "os": ["linux"], "cpu": [NODE_PROCESSORS[platform.machine()]], "libc": ["glibc"]}
    files = {name: (HERE / "node" / name).read_bytes() for name in ("index.js", "index.d.ts")}
    files["package.json"] = json.dumps(manifest, indent=2).encode()
    write_tarball(out / f"sitecall-{version}.tgz", under("package", {**tree, **files}))


def main(build: Path, out: Path) -> None:
    path = build / "portable/sitecall"
    version = output(path, "--version").split()[-1]
    found = find_libraries(path)
    program = path.read_bytes()
    libraries = {name: library.read_bytes() for name, library in found.items()}
    notices = {"LICENSE": (ROOT / "LICENSE").read_bytes(), **find_notices(found)}
    manual = {str(file.relative_to(ROOT)): file.read_bytes()
              for pattern in ("*.md", "docs/**/*.*", "examples/*.*") for file in ROOT.glob(pattern)}
    tree = {"bin/sitecall": program, **manual,
            **under("lib/sitecall", libraries), **under("licenses", notices)}
    stem = f"sitecall-{version}-linux-{platform.machine()}"

    out.mkdir(parents=True, exist_ok=True)
    write_tarball(out / f"{stem}.tar.gz", under(stem, tree))
    write_wheel(out, version, program, libraries, notices)
    write_node_package(out, version, tree)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
