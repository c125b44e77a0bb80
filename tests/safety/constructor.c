/* A module that calls back into the test while it is being loaded, and so while the dynamic
 * loader's lock is held. */
void mgtest_while_loading(void);

__attribute__((constructor)) static void load(void)
{
    mgtest_while_loading();
}
