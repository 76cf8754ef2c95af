NOT_FOR_THIS_SYSTEM := driver/os/windows.c
