# A sanitized build is not one to install: its users would have to be sanitized too.
if(NOT MEGAGRB_SANITIZE)
  mg_add_command_test(package_installed test_installed.py)
  mg_add_command_test(package_makefile test_makefile.py)
  mg_add_command_test(package_from_git test_from_git.py slow)
endif()
