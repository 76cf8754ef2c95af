"""What the tests of cuBLAS in device code share."""

# Report E's kernel. The call is on line 5.
CREATE = """#include <cublas_v2.h>
__global__ void solve()
{
    cublasHandle_t handle;
    cublasCreate(&handle);
}
int main() { return 0; }
"""

# A recorder's body. Up to CUDA 11 the headers let device code make the call; ptxas then fails
# without -rdc, and nvlink without the library. An object is a copy of its source.
OLD_NVCC = """
args = sys.argv[1:]
inputs = [a for i, a in enumerate(args) if os.path.isfile(a) and args[i - 1] != "-o"]
text = "".join(open(name).read() for name in inputs)
has_source = any(name.endswith(".cu") for name in inputs)
links = not {"-c", "-dc", "--compile"} & set(args)
if "cublasCreate" in text and has_source and not {"-rdc=true", "-dc"} & set(args):
    sys.exit("ptxas fatal   : Unresolved extern function 'cublasCreate_v2'")
if "cublasCreate" in text and links and not any("cublas_device" in a for a in args):
    sys.exit("nvlink error   : Undefined reference to 'cublasCreate_v2' in 'k.o'")
if "-o" in args:
    open(args[args.index("-o") + 1], "w").write(text)
"""


def share_library(project, tmp_path_factory):
    """Chooses CUDA 13, and one cache for all the tests, so that the library is built once."""
    project.use("full")
    project.env["NVCCW_CACHE_DIR"] = tmp_path_factory.getbasetemp().parent / "cublas-cache"
    return project


def host_link(project, *objects):
    """Links with g++ and the runtime alone, as a Makefile that knows nothing of nvccw would."""
    root = project.nvcc.parents[1]
    runtime = f"-L{root}/lib64", f"-L{root}/lib", "-lcudart_static", "-ldl", "-lrt", "-pthread"
    return project.run("g++", *objects, *runtime, "-o", "app")
