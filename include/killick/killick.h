// The whole C++ API. docs/cpp.md introduces it.
#pragma once

#include "killick/choose.h"
#include "killick/count_files.h"
#include "killick/counts.h"
#include "killick/diagnose.h"
#include "killick/error.h"
#include "killick/evaluate.h"
#include "killick/fit.h"
#include "killick/infer.h"
#include "killick/inverse.h"
#include "killick/label.h"
#include "killick/model.h"
#include "killick/simulate.h"
#include "killick/stability.h"
#include "killick/text.h"
#include "killick/workers.h"
