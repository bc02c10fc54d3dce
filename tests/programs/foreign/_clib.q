import "stdlib.h"
import "string.h"
