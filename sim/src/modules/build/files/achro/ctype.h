/* Apart from the rest, since modules that do not include it define these names themselves. */
#ifndef ACHRO_CTYPE_H
#define ACHRO_CTYPE_H
#include <achro/kernel.h>

ACHRO int isdigit(int c) { return c >= '0' && c <= '9'; }
ACHRO int islower(int c) { return c >= 'a' && c <= 'z'; }
ACHRO int isupper(int c) { return c >= 'A' && c <= 'Z'; }
ACHRO int isalpha(int c) { return islower(c) || isupper(c); }
ACHRO int isalnum(int c) { return isalpha(c) || isdigit(c); }
ACHRO int isxdigit(int c) { return isdigit(c) || (achro_lower(c) >= 'a' && achro_lower(c) <= 'f'); }
ACHRO int isprint(int c) { return c >= ' ' && c <= '~'; }
ACHRO int ispunct(int c) { return isprint(c) && c != ' ' && !isalnum(c); }
ACHRO int isspace(int c) { return achro_is_space(c); }
ACHRO int tolower(int c) { return achro_lower(c); }
ACHRO int toupper(int c) { return islower(c) ? c - 32 : c; }
#endif
