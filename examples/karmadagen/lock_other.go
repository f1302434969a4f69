//go:build !(linux || darwin || freebsd)

package main

import "os"

func lock(*os.File) {}
