/* A library for a project to bundle. */
int answer(void) { return 42; }
