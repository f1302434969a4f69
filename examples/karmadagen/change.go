package main

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"slices"
	"syscall"
)

// folderChange writes and removes files under one folder, all of them or none. A new content waits
// in a hidden file, and one rename puts it in place, so even a run that is killed leaves each file whole.
type folderChange struct {
	root       *os.Root // refuses links that lead out of the folder
	locked     *os.File
	fileMode   fs.FileMode
	folderMode fs.FileMode
	moves      []move
	undo       []func() error // of what was done so far
	signals    chan os.Signal
}

// move puts a staged file in place of name, or removes name.
type move struct {
	name   string
	remove bool
}

const (
	hiddenPrefix = ".karmadagen-"
	stagedPrefix = hiddenPrefix + "new-"
)

func stagedName(name string) string { return path.Join(path.Dir(name), stagedPrefix+path.Base(name)) }

func beginChange(folder string, private bool) (*folderChange, error) {
	change := &folderChange{fileMode: 0o666, folderMode: 0o777, signals: make(chan os.Signal, 1)}
	if private {
		change.fileMode, change.folderMode = 0o600, 0o700
	}
	err := os.MkdirAll(folder, change.folderMode)
	if err == nil {
		change.root, err = os.OpenRoot(folder)
	}
	if err == nil {
		change.locked, err = change.root.Open(".")
	}
	if err == nil {
		lock(change.locked)
		// A cancelled job must get the chance to remove its hidden files, which may hold keys.
		signal.Notify(change.signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	}
	return change, err
}

func (c *folderChange) exists(name string) bool {
	_, err := c.root.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

func (c *folderChange) makeFolder(name string) error {
	if name == "." || c.exists(name) {
		return nil
	}
	if err := c.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	err := c.root.Mkdir(name, c.folderMode)
	if err == nil {
		c.undo = append(c.undo, func() error { return c.root.Remove(name) })
	}
	return err
}

func (c *folderChange) write(name string, content []byte) error {
	if err := c.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	c.moves = append(c.moves, move{name: name})
	c.undo = append(c.undo, func() error { return c.root.Remove(stagedName(name)) })
	return c.root.WriteFile(stagedName(name), content, c.fileMode)
}

func (c *folderChange) remove(name string) { c.moves = append(c.moves, move{name: name, remove: true}) }

// commit goes on to the end once it has begun, even if a signal comes.
func (c *folderChange) commit() error {
	if len(c.signals) > 0 {
		return errors.New("the run was interrupted, and nothing was changed")
	}
	for _, next := range c.moves {
		old, err := c.root.ReadFile(next.name)
		existed := !errors.Is(err, fs.ErrNotExist)
		switch {
		case err != nil && existed:
		case next.remove:
			err = c.root.Remove(next.name)
		default:
			err = c.root.Rename(stagedName(next.name), next.name)
		}
		if err != nil {
			return err
		}
		c.undo = append(c.undo, func() error { return c.putBack(next.name, old, existed) })
	}
	c.undo = nil
	return nil
}

func (c *folderChange) putBack(name string, old []byte, existed bool) error {
	if !existed {
		return c.root.Remove(name)
	}
	if err := c.root.WriteFile(stagedName(name), old, c.fileMode); err != nil {
		return err
	}
	return c.root.Rename(stagedName(name), name)
}

// close takes back all that was not committed.
func (c *folderChange) close() {
	for _, undo := range slices.Backward(c.undo) {
		_ = undo() // the failure that led here was reported, and the other steps must still be tried
	}
	_, _ = c.locked.Close(), c.root.Close()
	signal.Stop(c.signals)
}
