"""What goes into the self-contained app. PyInstaller runs this, for scripts/bundle.py."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from PyInstaller import isolated
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ROOT = HERE.parents[1]
DATA_FOLDERS = ["docs", "lessons", "nets", "patterns"]

# Libraries import these from C, or by a name that they work out, so PyInstaller misses them.
HIDDEN_MODULES = """
    numba._devicearray PySide6.support.deprecated PySide6.QtOpenGL PySide6.QtOpenGLWidgets
""".split()
# Libraries import these for features that pdpsim does not use, as scripts/check_bundle.py shows.
UNUSED_MODULES = """
    PIL setuptools pkg_resources pytest hypothesis pygments
    tkinter sqlite3 curses readline ssl _hashlib
    PySide6.QtNetwork PySide6.QtDBus PySide6.QtTest PySide6.QtUiTools
    numba.tests numba.testing numba.cuda numba.pycc numba.np.ufunc.tbbpool numba.np.ufunc.omppool
    scipy.stats scipy.integrate scipy.interpolate scipy.ndimage scipy.signal scipy.io
""".split()
# Of Qt's plugins and translations, only these are kept. A lesson's pictures may be JPEG or GIF.
QT_EXTRAS = re.compile(r"PySide6/(Qt/)?(plugins|translations)/|opengl32sw")
USED_QT_EXTRAS = re.compile(
    r"/(lib)?(q(windows|cocoa|xcb|wayland(-generic)?|offscreen|gif|jpeg|svg|xdgdesktopportal|adwaita)"
    r"|xdg-shell|adwaita|bradient|q\w+style|(compose|ibus)platforminputcontextplugin)\.\w+$"
)
# A Linux desktop has its own C++, font and graphics libraries, which suit its drivers and settings.
# These are the ones that it may lack.
CARRIED_ON_LINUX = re.compile(r"lib(python|ffi|bz2|lzma|expat|mpdec|xkbcommon|xcb-(?!dri|glx))")


@isolated.decorate
def draw_icon(path: str) -> None:
    from pdpsim.figures.export import need_fonts
    from pdpsim.gui.widgets.icons import icon

    need_fonts()
    icon("app", pixels=1024).pixmap(1024).save(path)


@isolated.decorate
def file_types() -> list[dict[str, object]]:
    """For a Mac: projects are pdpsim's own, and other files may be dropped on its icon."""
    from pdpsim.commands.opening import LESSON, SUFFIXES

    others = [suffix[1:] for suffix in (*SUFFIXES, LESSON) if suffix != ".pdp"]
    kinds = [("pdpsim project", ["pdp"], "Owner"), ("File for pdpsim", others, "Alternate")]
    return [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeExtensions": endings,
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": rank,
        }
        for name, endings, rank in kinds
    ]


def is_from_linux(source: str) -> bool:
    return sys.platform == "linux" and source.startswith(("/lib", "/usr/lib"))


def is_wanted(name: str, source: str) -> bool:
    name = Path(name).as_posix()
    if QT_EXTRAS.search(name):
        return bool(USED_QT_EXTRAS.search(name))
    if is_from_linux(source) and name.startswith("lib"):
        return bool(CARRIED_ON_LINUX.match(name))
    return ".dist-info/" not in name or name.endswith("/METADATA")


def trim(analysis: Analysis) -> None:
    """Also drops the libraries that only an unwanted plugin needed."""
    from PyInstaller.depend.bindepend import get_imports

    files = [entry for entry in analysis.binaries + analysis.datas if is_wanted(*entry[:2])]
    optional = {
        Path(name).name: source
        for name, source, kind in files
        if kind == "BINARY" and re.match(r"(lib)?Qt6", Path(name).name)
    }
    waiting = [
        source
        for name, source, kind in files
        if kind in ("BINARY", "EXTENSION") and "PySide6" in name and Path(name).name not in optional
    ]
    while waiting:
        needed = {Path(name).name for name, _ in get_imports(waiting.pop())}
        waiting += [optional.pop(name) for name in needed & optional.keys()]
    files = [entry for entry in files if Path(entry[0]).name not in optional]
    analysis.binaries, analysis.datas = [], files


def gather_licences(analysis: Analysis, folder: Path) -> None:
    """Of every library that is in the app, of Python, and of PyInstaller's start-up code."""
    shutil.copytree(HERE / "licences", folder, copy_function=shutil.copyfile)
    owners = metadata.packages_distributions()
    packages = {name.partition(".")[0] for name, _, _ in analysis.pure} | {"PyInstaller"}
    names = {name for package in packages for name in owners.get(package, [])} - {"pdpsim"}
    versions = [f"Python {sys.version.split()[0]}"]
    for library in map(metadata.distribution, sorted(names, key=str.lower)):
        versions.append(f"{library.name} {library.version}")
        for file in library.files or []:
            is_licence = re.search(r"(?i)dist-info/.*(licen[cs]e|copying|notice)", file.as_posix())
            if is_licence and "Commercial" not in file.name:
                target = folder / library.name / "-".join(file.parts[1:]).removeprefix("licenses-")
                target.parent.mkdir(exist_ok=True)
                shutil.copyfile(file.locate(), target)
    (folder / "versions.txt").write_text("\n".join(versions) + "\n", "utf-8")
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    shutil.copyfile(next(f for home in homes for f in home.glob("LICENSE*")), folder / "Python.txt")
    if shutil.which("dpkg-query"):
        patterns = [f"*/{name}" for name, source, _ in analysis.datas if is_from_linux(source)]
        query = ["dpkg-query", "--search", *patterns]
        for line in subprocess.run(query, capture_output=True, text=True).stdout.splitlines():
            package = line.partition(":")[0]
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                shutil.copyfile(notice, folder / f"{package}.txt")


def program(name: str, *, console: bool) -> EXE:
    picture = None if sys.platform == "linux" else ICON
    return EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=picture)


draw_icon(ICON := str(WORK / "pdpsim.png"))
found = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[
        *((ROOT / name, name) for name in DATA_FOLDERS),
        (ROOT / "pdpsim/programs/ia/words*", "pdpsim/programs/ia"),
        (ICON, "."),
    ],
    hiddenimports=HIDDEN_MODULES,
    excludes=UNUSED_MODULES,
    module_collection_mode={"pdpsim": "pyz+py"},  # The kernels' cache is named after their sources.
)
trim(found)
gather_licences(found, WORK / "licences")
found.datas += [
    (str(file.relative_to(WORK)), str(file), "DATA")
    for file in (WORK / "licences").rglob("*")
    if file.is_file()
]
code = PYZ(found.pure)
programs = [program("pdpsim", console=sys.platform == "linux")]
if sys.platform == "win32":  # There, one program cannot serve both a double-click and a terminal.
    programs.append(program("pdpsim-console", console=True))
app = COLLECT(*programs, found.datas, name="pdpsim")
if sys.platform == "darwin":
    BUNDLE(
        app,
        name="pdpsim.app",
        icon=ICON,
        bundle_identifier="org.pdpsim.pdpsim",
        version=metadata.version("pdpsim"),
        info_plist={"CFBundleDocumentTypes": file_types()},
    )
