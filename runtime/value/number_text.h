// Numbers as text, for `print` and for messages.
#ifndef QSO_VALUE_NUMBER_TEXT_H
#define QSO_VALUE_NUMBER_TEXT_H

#include "value/value.h"

enum { NUMBER_TEXT_CAPACITY = 80 };
typedef struct {
    char text[NUMBER_TEXT_CAPACITY];
} NumberText;

// Whole values have no point; others take the shortest form that round-trips in their own type.
NumberText number_text(Value number);

#endif
