// The known failures. A narrow kind stands before a wider one that shares its symptoms.
#include "rules/failures/failure.h"

const KnownFailure known_failures[] = {
    {
        {"NW601", "msvc-flag", "a flag of Microsoft's compiler was given to gcc or clang",
         "Flags such as /EHsc and /bigobj mean something to cl.exe alone. Elsewhere they are\n"
         "taken for files. nvccw does not drop them, since the build may need the gcc flag that\n"
         "does the same job.\n"},
        {"nvcc fatal*A single input file*", "nvcc fatal*Don't know what to do with*",
         "nvcc fatal*Unknown option*", "*error: cannot specify *-o*multiple *files*",
         "*: unrecognized command*", "*: unknown argument*", "*o such file or directory*"},
        .explain = explain_msvc_flag,
    },
    {
        {"NW602", "stray-argument", "nvcc took a word for an input, or for an option's value",
         "Every word that is not an option or its value is an input. Stray ones come from a\n"
         "space in a path that is not quoted, or from an empty variable: in -I $(EMPTY) -D X,\n"
         "the folder is -D and X is an input. With -c, one -o also allows only one source.\n"},
        {"nvcc fatal*A single input file*", "nvcc fatal*Don't know what to do with*",
         "nvcc fatal*No input files*", "nvcc fatal*Value '-*' is not defined*",
         "nvcc fatal*'-*': expected a number*", "nvcc fatal*Value '*.c*' is not defined*",
         "nvcc fatal*Unsupported gpu architecture '*.c*"},
        .explain = explain_stray_argument,
    },
    {
        {"NW603", "new-dialect", "the -std is newer than the toolkit",
         "nvcc parses CUDA sources itself, so a newer host compiler does not bring a newer C++.\n"
         "C++14 came with CUDA 9.0, C++17 with 11.0, C++20 with 12.0 and C++23 with 13.3. In\n"
         "CMake, CMAKE_CUDA_STANDARD can be lower than CMAKE_CXX_STANDARD.\n"},
        {"nvcc fatal*is not defined for option 'std'*"},
        .explain = explain_new_dialect,
    },
    {
        {"NW604", "host-source", "CUDA code is in a file that is not compiled as CUDA",
         "Only a .cu file, or any file under -x cu, can have kernels and launches; that goes for\n"
         "the headers that it includes, too. In CMake, set the file's LANGUAGE property to CUDA.\n"
         "The cuda-language rule adds -x cu where that is safe.\n"},
        {"*error*declared*", "*: error: *does not name a type*", "*: error: unknown type name*",
         "*: error: expected *"},
        .explain = explain_host_source,
    },
    {
        {"NW605", "pedantic", "-pedantic objects to the code that nvcc writes",
         "nvcc hands the host compiler a file with GNU line markers, and -pedantic warns of each.\n"
         "Under -Werror or -pedantic-errors that ends the build. No flag turns that one warning off.\n"},
        {"*error: style of line directive is a G*"},
        .cause = "-pedantic or -Wpedantic refuses the line markers in the code that nvcc writes",
        .fix =
            "leave that flag off for CUDA sources (CMake: $<$<COMPILE_LANGUAGE:CXX>:-Wpedantic>)",
    },
    {
        {"NW606", "comma-in-path", "a source's name or --keep-dir has a comma",
         "nvcc names its intermediate files after the source, and fatbinary cuts each path at its\n"
         "commas.\n"},
        {"fatbinary*not in 'keyword=value' format*"},
        .cause = "fatbinary has cut a path at a comma",
        .fix = "take the comma out of the source's name, or out of --keep-dir",
    },
    {
        {"NW607", "code-page", "a path has characters outside Windows' ANSI code page",
         "nvcc.exe reads its arguments in the ANSI code page, where other characters become ?.\n"},
        {"*error C1083*?*", "*error C1041*?*", "nvcc fatal*open*?*", "*error LNK1104*?*"},
        .cause =
            "nvcc.exe cannot read a path with characters outside the ANSI code page, shown as ?",
        .fix = "rename the folder, reach it through a junction or `subst`, or turn on 'Use Unicode "
               "UTF-8' in Windows' region settings",
    },

    {
        {"NW610", "host-system", "the host compiler builds for a system that nvcc does not",
         "nvcc on Linux needs a compiler for Linux, and on Windows it needs MSVC: MinGW serves\n"
         "on neither. On Windows it also says \"unsupported OS\" of a cl.exe that was copied out\n"
         "of Visual Studio, or whose Visual Studio is laid out in a way that it does not know.\n"},
        {"nvcc fatal*Host compiler targets unsupported OS*"},
        .explain = explain_host_system,
    },
    {
        {"NW611", "32-bit", "the flags or the host compiler ask for 32-bit code",
         "CUDA 12 and later build 64-bit code alone, and older releases build 32-bit code only\n"
         "with some compilers and libraries. On Windows, the plain Developer Command Prompt and\n"
         "the Win32 platform both choose the 32-bit cl.exe, which shows as errors about size_t\n"
         "or asm operands, or as a crash of cudafe++.\n"},
        {"nvcc fatal*Unknown option '-m32'*",
         "nvcc fatal*'32' is not defined for option 'machine'*", "nvcc fatal*32*bit *",
         "nvcc fatal*-bit mode when the host compiler targets*", "*fatal error: *bits/*.h*",
         "*fatal error: *gnu/stubs-32.h*", "*error*asm operand type size*",
         "*error*first parameter of allocation function*",
         "*error*invalid redeclaration of type name 'size_t'*", "*'cudafe++' died with status*"},
        .explain = explain_32_bits,
    },
    {
        {"NW612", "forced-compiler",
         "an unsupported host compiler was forced, and its headers fail",
         "-allow-unsupported-compiler silences the toolkit's check. nvcc must still parse the\n"
         "compiler's own headers, and each gcc uses built-ins that older toolkits lack. Without\n"
         "the flag, nvccw picks a supported compiler if one is installed.\n"},
        {"*/include/c++/*): error*", "*/include/*/c++/*): error*", "*/include/g++-v*): error*",
         "*/bits/*): error*", "*intrin.h(*): error*", "*): error*identifier '_Float*"},
        .explain = explain_forced_compiler,
    },
    {
        {"NW613", "clang-library",
         "clang uses a C++ library that is absent, or that nvcc cannot parse",
         "clang takes libstdc++ from the newest gcc installed, even if that one has no C++\n"
         "headers or is too new for the toolkit. Its own library, libc++, is refused on x86-64.\n"},
        {"*error: *libc++ is not supported*", "*fatal error: 'cmath' file not found*",
         "*fatal error: 'new' file not found*", "*/include/c++/*): error*"},
        .explain = explain_clang_library,
    },
    {
        {"NW614", "header-clash", "a system header is newer than the toolkit can parse",
         "The toolkit checks only the host compiler's major release. A later update of that\n"
         "compiler, or of the C library, can use built-ins that nvcc does not know: gcc 13.3\n"
         "with <immintrin.h> on CUDA 12.4, or gcc 11.2 with <functional> on CUDA 11.5. Moving\n"
         "the code that needs the header to a .cpp file also works.\n"},
        {"*intrin.h(*): error*__builtin_*", "*intrin.h(*): error*'_Float16'*",
         "*intrin.h(*): error*'__bf16'*", "*intrin.h(*): error*is incompatible with parameter*",
         "*intrin.h(*): error*invalid type conversion*", "*/arm_*.h(*): error*identifier '__*",
         "*/math-vector.h(*): error*identifier '__*", "*/usr/include/*): error*identifier '_Float*",
         "*/bits/floatn*.h(*): error*", "*/include/c++/*): error*identifier '__builtin_*",
         "*/c++config.h(*): error*literal operator not found*",
         "*/std_function.h:*error: parameter packs not expanded*",
         "*.h(*): error: attribute '__malloc__' does not take arguments*"},
        .explain = explain_header_clash,
    },
    {
        {"NW615", "vcvars", "Visual Studio's environment script is absent, or fails",
         "Unless it is given --use-local-env, nvcc runs vcvars64.bat before it compiles, and\n"
         "hides what that prints. The script fails when PATH grows past cmd's 8191 characters,\n"
         "or has a stray quote in it. It is absent when the x64 tools were not installed.\n"},
        {"nvcc fatal*Could not set up the environment for Microsoft Visual Studio*",
         "nvcc fatal*configuration file '*' could not be found*"},
        .explain = explain_vcvars,
    },
    {
        {"NW616", "msvc-preprocessor",
         "the toolkit's libraries need MSVC's conforming preprocessor",
         "From CUDA 13.2, Thrust, CUB and libcu++ refuse cl.exe's traditional preprocessor.\n"
         "nvccw does not switch it for you, because the two expand some macros differently. To\n"
         "keep the old one, define CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR_WARNING.\n"},
        {"*error*traditional preprocessor is used*"},
        .cause = "this toolkit's Thrust, CUB and libcu++ refuse cl.exe's traditional preprocessor",
        .fix = "add -Xcompiler /Zc:preprocessor, and check your macros: some expand differently",
    },

    {
        {"NW620", "missing-feature", "the code needs a newer GPU architecture than it is built for",
         "Device code is compiled once for each target, and must be valid for the oldest.\n"
         "Without -arch that is the toolkit's default, which is also what -arch=native becomes\n"
         "where there is no GPU. nvccw does not raise the target for you, since older GPUs would\n"
         "be left out. To keep them, put the code under #if __CUDA_ARCH__ >= 600, or the number\n"
         "needed.\n"},
        {"*): error*", "*error*only supported for sm_*", "ptxas*requires .target sm_*"},
        .explain = explain_missing_feature,
    },
    {
        {"NW621", "special-instruction", "an instruction exists on only some GPU architectures",
         "Instructions such as wgmma and tcgen05 are not carried on to later GPUs. They need a\n"
         "target with the suffix a, such as sm_90a, or for a family of GPUs, f. Other targets on\n"
         "the same line must not see them: test for __CUDA_ARCH_FEAT_SM90_ALL or the like.\n"},
        {"ptxas*not supported on .target 'sm_*"},
        .explain = explain_special_instruction,
    },

    {
        {"NW630", "separate-compilation", "device code calls outside its own file",
         "By default the device code of each file must be whole. Calls to another file, and\n"
         "launches from a kernel, need relocatable code and a device link. nvccw cannot add that\n"
         "by itself, since the other files and the link must change too. A small function can\n"
         "instead be defined inline, in a header.\n"},
        {"ptxas*Unresolved extern function*", "*): error*requires separate compilation mode*"},
        .explain = explain_separate_compilation,
    },
    {
        {"NW631", "device-symbol", "the device link lacks a definition",
         "The device linker sees only code that was compiled with -rdc=true or -dc, for the\n"
         "architecture being linked, in objects and static libraries. It passes over shared\n"
         "ones.\n"},
        {"nvlink*Undefined reference to*"},
        .explain = explain_device_symbol,
    },
    {
        {"NW632", "device-link", "relocatable device code was linked without a device link",
         "Objects from -rdc=true refer to __cudaRegisterLinkedBinary, which the device link\n"
         "defines. nvcc runs that step when it links. For any other linker, run nvcc -dlink on\n"
         "the objects first, and link its result with them (CMake: CUDA_RESOLVE_DEVICE_SYMBOLS).\n"},
        {"*undefined *__cudaRegisterLinkedBinary*", "*unresolved *__cudaRegisterLinkedBinary*"},
        .explain = explain_device_link,
    },
    {
        {"NW633", "no-pic", "an object was compiled without -fPIC",
         "All code in a shared library must be position-independent, that of static libraries\n"
         "included. nvcc has no flag of its own for it. The shared-pic rule adds the host\n"
         "compiler's when the sources are on the line that links.\n"},
        {"*recompile with -fPIC*", "*recompile with -fPIE*"},
        .explain = explain_position_dependent,
    },
    {
        {"NW634", "host-lto", "CUDA objects were compiled with -flto",
         "Each CUDA object holds its device code under one local name, fatbinData. The host\n"
         "compiler's link-time optimisation merges the objects, and the names clash.\n"
         "Distributions' packaging flags and CMake's INTERPROCEDURAL_OPTIMIZATION are the usual\n"
         "sources of -flto.\n"},
        {"*symbol 'fatbinData' is already defined*"},
        .explain = explain_host_lto,
    },
    {
        {"NW635", "cxx-runtime", "the link has no C++ runtime",
         "CUDA sources are C++, and today's toolkits guard a static in each launch with\n"
         "__cxa_guard_acquire. Old projects that link with gcc lack it. Where the link cannot\n"
         "change, -Xcompiler -fno-threadsafe-statics removes the need, but it also takes the\n"
         "guard from the project's own statics, so nvccw does not add it.\n"},
        {"*undefined reference to '__cxa_guard_*", "*undefined symbol: __cxa_guard_*",
         "*undefined reference to '__gxx_personality_v0*",
         "*undefined symbol: __gxx_personality_v0*",
         "*undefined reference to 'operator new(unsigned long)'*",
         "*undefined reference to 'std::ios_base::Init::Init()*",
         "*undefined reference to 'std::cout'*"},
        .explain = explain_cxx_runtime,
    },

    {
        {"NW640", "mixed-toolkit", "tools, headers or inputs come from different CUDA releases",
         "No tool reads what a later release wrote. Parts get mixed by an upgrade that stopped\n"
         "halfway, conda or pip packages of different releases, a -I for another toolkit, or\n"
         "objects left from an earlier build. `nvccw doctor` lists the toolkits that it finds.\n"},
        {"ptxas*Unsupported .version *; current version is '*", "nvlink*newer than toolkit (*",
         "nvlink*Uncompress failed*", "ptxas*is not defined for option 'gpu-name'*",
         "*error*CUDA compiler and CUDA toolkit headers are incompatible*",
         "*error: macro '__cudaLaunch' *arguments*"},
        .explain = explain_mixed_toolkit,
    },
    {
        {"NW641", "missing-part", "nvcc cannot find a part of its own toolkit",
         "nvcc finds cicc, ptxas, its headers and its libraries through the nvcc.profile beside\n"
         "it. They are missing when nvcc was copied elsewhere, or only some packages were\n"
         "installed.\n"},
        {"*: not found", "*: command not found", "*: No such file or directory",
         "*' file not found", "'*' is not recognized as *", "*cannot find -lcuda*",
         "nvcc fatal*libdevice*"},
        .explain = explain_missing_part,
    },
    {
        {"NW642", "out-of-memory", "a tool was killed, or ran out of memory",
         "One CUDA source can take several gigabytes, for each job and each of nvcc's --threads.\n"
         "Linux then kills a process, and notes it in dmesg. Containers and WSL have limits of\n"
         "their own. Building for fewer architectures at once also helps.\n"},
        {"Killed", "*died due to signal 9 *", "*Killed signal terminated program*",
         "*ld terminated with signal 9 *", "*: Killed (program *",
         "*unable to execute command: Killed*", "*catastrophic error: out of memory*",
         "cc1*: out of memory allocating*", "virtual memory exhausted*",
         "LLVM ERROR: out of memory*", "ptxas*Memory allocation failure*",
         "terminate called *'std::bad_alloc'*", "*error C1060*", "*died with status 0xC0000017*"},
        .explain = explain_out_of_memory,
    },
    {
        {"NW643", "crash", "a compiler tool crashed",
         "No source should crash a compiler, so this is a bug in the tool, though an error in\n"
         "the source can set it off. If it comes and goes, suspect the machine's memory. If\n"
         "templates are deep, try a larger stack (ulimit -s). --keep saves the files that a\n"
         "report needs.\n"},
        {"*died due to signal 4 *", "*died due to signal 6 *", "*died due to signal 7 *",
         "*died due to signal 8 *", "*died due to signal 11 *", "*died with status 0xC*",
         "Segmentation fault*", "Aborted", "Aborted (core dumped)", "*: internal compiler error*",
         "*Internal Compiler Error*", "*): internal error: assertion failed*", "*error C1001*"},
        .explain = explain_crash,
    },

    {
        {"NW645", "sample-header", "a header of NVIDIA's samples is missing",
         "helper_cuda.h and its kin were never part of the toolkit. They were in its samples\n"
         "folder up to CUDA 11.5, and are now in the cuda-samples repository. Their licence lets\n"
         "a project keep copies. cutil.h, which came before them, went with CUDA 5.\n"},
        {"*fatal error*No such file*", "*fatal error: '*' file not found"},
        .explain = explain_sample_header,
    },
    {
        {"NW646", "half-operators", "the project's operators for __half clash with the toolkit's",
         "Early toolkits had no arithmetic operators for __half and __half2, so projects wrote\n"
         "their own. __CUDA_NO_HALF_OPERATORS__ and __CUDA_NO_HALF2_OPERATORS__ take all of the\n"
         "toolkit's away, which other code may be using, so nvccw does not define them for you.\n"},
        {"*: error: function 'operator*(*__half*' has already been defined*",
         "*: error: more than one operator*"},
        .explain = explain_half_operator,
    },
    {
        {"NW647", "memory-type", "the code reads cudaPointerAttributes::memoryType",
         "Its successor, type, also tells managed and unregistered memory apart, where the old call\n"
         "returned an error for the latter. So nvccw does not rename it for you.\n"},
        {"*error*cudaPointerAttributes*has no member*memoryType*",
         "*error*cudaPointerAttributes*has no member*isManaged*"},
        .cause = "CUDA 11 removed memoryType and isManaged from cudaPointerAttributes",
        .fix = "read .type, which can also be cudaMemoryTypeManaged or cudaMemoryTypeUnregistered",
    },
    {{NULL}, .explain = NULL},
};
