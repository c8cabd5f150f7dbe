#pragma once

#include "killick/passes.h"
#include "killick/workers.h"
