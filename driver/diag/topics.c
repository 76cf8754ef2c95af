#include "diag/topics.h"

const Topic topics[TOPIC_COUNT] = {
    [TOPIC_USAGE] =
        {
            "NW001",
            "usage",
            "one of nvccw's own commands was given the wrong arguments",
            "`nvccw help` lists the commands. Every other command line is nvcc's.\n",
        },
    [TOPIC_SETTINGS] =
        {
            "NW002",
            "settings",
            "a setting cannot be used",
            "A setting comes from its NVCCW_ variable, else the nearest nvccw.ini at or above the\n"
            "working folder, else the user's nvccw.ini, else the system's. A bad value stops the\n"
            "build. An unknown key is only a warning, so that releases of nvccw can share a file.\n"
            "A file that belongs to another ordinary user is not read, since it could choose what\n"
            "runs under your name.\n",
        },
    [TOPIC_NO_TOOLKIT] =
        {
            "NW003",
            "no-toolkit",
            "the real nvcc was not found",
            "nvccw takes the nvcc that NVCCW_NVCC names. Without it, it searches PATH, then the\n"
            "CUDA variables (CUDACXX, CUDA_HOME, CUDA_PATH and the like), then the usual\n"
            "folders of NVIDIA's installer, conda and pip, and last what `nvccw install` got.\n"
            "NVCCW_TOOLKIT=12.4 limits the search to a release.\n",
        },
    [TOPIC_LOOP] =
        {
            "NW004",
            "loop",
            "the program taken for nvcc leads back to nvccw",
            "A script or link named nvcc started nvccw again. Set NVCCW_NVCC to NVIDIA's own\n"
            "nvcc, the one with nvcc.profile beside it.\n",
        },
    [TOPIC_CANNOT_START] =
        {
            "NW005",
            "cannot-start",
            "the system would not start nvcc or the launcher",
            "The message gives the system's reason. A file that exists and is still reported\n"
            "missing was built for another processor, or is a script whose interpreter is not\n"
            "installed.\n",
        },
    [TOPIC_SHIMS] =
        {
            "NW006",
            "store",
            "a header or library that a repair needs cannot be written",
            "Some repairs add files of nvccw's own to the build. Headers go in the data folder,\n"
            "and libraries in the cache folder. A temp folder is tried next. None could be\n"
            "written.\n",
        },
    [TOPIC_WRITE_FAILED] =
        {
            "NW007",
            "write-failed",
            "nvcc's result could not be written to stdout",
            "With -E or -M and no output file, the result goes to stdout. If nvccw cannot pass it\n"
            "on, as on a full disk, the command fails, so that no build goes on with part of it.\n",
        },
    [TOPIC_MORE_MESSAGES] =
        {
            "NW008",
            "more-messages",
            "a command had more messages than are shown",
            "nvccw prints at most 12 lines for one command, and lists the codes of the messages\n"
            "that it leaves out. Their repairs were made. `nvccw help CODE` describes each.\n",
        },
    [TOPIC_BUILD_FOLDER] =
        {
            "NW009",
            "build-folder",
            "a build folder would mix two toolkits",
            "CMake and Meson record a toolkit's version, headers and libraries when they configure.\n"
            "In a folder that has nvccw as its compiler, nvccw keeps to that toolkit even if PATH\n"
            "changes. It stops if the toolkit is gone, or a setting asks for another. It warns if\n"
            "find_package took the libraries of another release.\n",
        },
    [TOPIC_SETUP_FOLDER] =
        {
            "NW020",
            "setup-folder",
            "`nvccw setup` cannot use the folder",
            "`nvccw setup DIR` makes DIR look like a CUDA toolkit whose bin/nvcc is nvccw, for\n"
            "the build systems that take nvcc from CUDA_HOME or CUDA_PATH. DIR must be new,\n"
            "empty or made by an earlier setup, and lie outside the real toolkit. Setup never\n"
            "replaces a file that it did not make. Run it again after an upgrade; delete DIR to\n"
            "undo it.\n"
            "\n"
            "For CUDA 13, a root's headers and libraries restore removed API. Those of\n"
            "`nvccw setup --plain DIR` are the toolkit's own, and its nvcc still repairs. Each\n"
            "run of setup makes the kind that it is asked for, whichever DIR was before.\n",
        },
    [TOPIC_SETUP_TOOLKIT] =
        {
            "NW021",
            "setup-toolkit",
            "`nvccw setup` cannot find a part of the toolkit",
            "A root links to the real toolkit's programs, headers and libraries. What is missing\n"
            "there is missing from the root, so install it and run setup again.\n",
        },
    [TOPIC_RUN] =
        {
            "NW030",
            "run-files",
            "`nvccw run` cannot write a file that it needs",
            "`nvccw run` keeps a root for the toolkit in the data folder, and the build's messages in\n"
            "a temp folder. It writes the report where --report says.\n",
        },
    [TOPIC_PIN] =
        {
            "NW031",
            "pin-not-in-force",
            "a project's pin is not in force, or cannot be written",
            "A command reads the nvccw.ini at or above its working folder, so a build outside the\n"
            "project misses that one, and an active root overrules it. `nvccw run` applies the pin to\n"
            "the whole build, if it starts in the project or its command names the project's folder.\n",
        },
    [TOPIC_FIXED_PATH] =
        {
            "NW032",
            "fixed-path",
            "the build names a toolkit by its path",
            "On Linux, `nvccw run` reaches such calls with a preloaded library. They keep their toolkit,\n"
            "unless it is gone or another is pinned. On Windows, or without a C compiler to build that\n"
            "library, they bypass nvccw, and the build's own variable must be set to the root.\n",
        },
    [TOPIC_TOOLKIT_CHOICE] =
        {
            "NW033",
            "toolkit-choice",
            "the default toolkit cannot serve this GPU, driver or PyTorch",
            "`nvccw run` then puts an installed toolkit that can first on PATH. It does not if a\n"
            "setting or a CUDA variable names the toolkit. PyTorch counts only for a command of\n"
            "Python's, such as pip. CUDA_VISIBLE_DEVICES=-1 says that the build is for another\n"
            "machine.\n",
        },
    [TOPIC_UNKNOWN_FAILURE] =
        {
            "NW034",
            "unknown-failure",
            "nvcc failed under `nvccw run`, for a reason that nvccw does not know",
            "It may be an ordinary mistake in the source. If the code builds elsewhere,\n"
            "`nvccw explain --try` shows whether another installed toolkit or compiler builds it.\n",
        },
    [TOPIC_INSTALL] =
        {
            "NW040",
            "install-failed",
            "`nvccw install` did not install or remove something",
            "`nvccw install` has micromamba, mamba or conda get packages from conda-forge, into the\n"
            "data folder. It asks first, or needs --yes. Builds find an install only once it is\n"
            "complete, so after a failure it is safe to try again.\n",
        },
    [TOPIC_MSBUILD] =
        {"NW410", "msbuild", "the MSBuild import cannot find nvccw",
         "nvccw.targets looks at the properties NvccwPath, NvccPath and CudaToolkitNvccPath,\n"
         "then for nvccw.exe beside itself and in ..\\bin. Set NvccwPath to the full path of\n"
         "nvccw.exe.\n"},
    [TOPIC_MSBUILD_HOOKS] =
        {"NW411", "msbuild-hooks", "NVIDIA's MSBuild files lack a target that the import relies on",
         "The build goes on without the part of the import that needs that target. Without\n"
         "AddCudaCompileDeps, a file that nvccw repairs may not be rebuilt when one of its\n"
         "headers changes, so use Rebuild. Without AddCudaLinkMetadata or CudaLink, cuBLAS in\n"
         "kernels needs Generate Relocatable Device Code and cudadevrt.lib set by hand, and a\n"
         "header that nvccw restores also calls for Rebuild. Without CudaBuild, CudaBuildCore or\n"
         "CudaClean, set NVCCW_NVCC to the project's nvcc. A newer nvccw may know this toolkit.\n"},
};
