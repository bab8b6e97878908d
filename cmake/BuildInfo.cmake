# A script, run at every build: writes the definition of vb_build, and leaves it alone if it is current.
cmake_minimum_required(VERSION 3.20)

set(commit unknown)
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} rev-parse --short=12 HEAD
                  RESULT_VARIABLE failed OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks -C ${SOURCE} status --porcelain -- CMakeLists.txt cmake include shaders src
                  OUTPUT_VARIABLE changes ERROR_QUIET)
  if(NOT failed AND changes)
    set(commit ${head}-dirty)
  elseif(NOT failed)
    set(commit ${head})
  endif()
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[#include "base/build.h"
const struct vb_build vb_build = {"${VERSION}", "${commit}", "${TYPE}", "${COMPILER}", "glslang ${GLSLANG}"};
]])
