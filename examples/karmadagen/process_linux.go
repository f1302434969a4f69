package main

import "syscall"

// endsWithParent keeps a port-forward from outliving a run that is killed.
func endsWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
