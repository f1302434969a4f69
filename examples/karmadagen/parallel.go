package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// eachSpec runs work on every core and returns the results in the order of the
// specs. On a terminal it shows how far it is.
func eachSpec[T any](stderr io.Writer, specs []*spec, work func(*spec) T) []T {
	var next, done atomic.Int64
	if isTerminal(stderr) {
		defer showProgress(stderr, &done, len(specs))()
	}
	results := make([]T, len(specs))
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(specs)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(specs); i = int(next.Add(1)) - 1 {
				results[i] = work(specs[i])
				done.Add(1)
			}
		})
	}
	workers.Wait()
	return results
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	null, _ := os.Stat(os.DevNull)
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && !os.SameFile(info, null)
}

// wipeLine takes a terminal back to the start of an empty line.
const wipeLine = "\r\x1b[K"

// showProgress redraws one line until stop, which wipes it.
func showProgress(w io.Writer, done *atomic.Int64, total int) (stop func()) {
	quit := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		tick := time.NewTicker(100 * time.Millisecond)
		defer tick.Stop()
		for wipe := ""; ; wipe = wipeLine {
			select {
			case <-tick.C:
				_, _ = fmt.Fprintf(w, "\r%d/%d control planes", done.Load(), total)
			case <-quit:
				_, _ = io.WriteString(w, wipe)
				return
			}
		}
	})
	return func() {
		close(quit)
		drawing.Wait()
	}
}
