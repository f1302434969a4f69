package main

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
)

// folderChange writes and removes files under one folder, all of them or none.
// New contents wait in hidden files, so that committing only renames.
type folderChange struct {
	root       *os.Root // refuses links that lead out of the folder
	fileMode   fs.FileMode
	folderMode fs.FileMode
	moves      []move
	undo       []func() error // of what was done so far
}

// move puts the file staged in place of name. With none staged, it removes name.
type move struct{ name, staged string }

func beginChange(folder string, private bool) (*folderChange, error) {
	change := &folderChange{fileMode: 0o666, folderMode: 0o777}
	if private {
		change.fileMode, change.folderMode = 0o600, 0o700
	}
	err := os.MkdirAll(folder, change.folderMode)
	if err == nil {
		change.root, err = os.OpenRoot(folder)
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

func hiddenBeside(name string) string { return path.Join(path.Dir(name), ".karmadagen-"+rand.Text()) }

func (c *folderChange) write(name string, content []byte) error {
	if err := c.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	staged := hiddenBeside(name)
	c.moves = append(c.moves, move{name: name, staged: staged})
	c.undo = append(c.undo, func() error { return c.root.Remove(staged) })
	return c.root.WriteFile(staged, content, c.fileMode)
}

func (c *folderChange) remove(name string) { c.moves = append(c.moves, move{name: name}) }

func (c *folderChange) rename(from, to string) error {
	err := c.root.Rename(from, to)
	if err == nil {
		c.undo = append(c.undo, func() error { return c.root.Rename(to, from) })
	}
	return err
}

// commit sets the old files aside until every new one is in place.
func (c *folderChange) commit() error {
	var setAside []string
	for _, next := range c.moves {
		if c.exists(next.name) {
			aside := hiddenBeside(next.name)
			if err := c.rename(next.name, aside); err != nil {
				return err
			}
			setAside = append(setAside, aside)
		}
		if next.staged != "" {
			if err := c.rename(next.staged, next.name); err != nil {
				return err
			}
		}
	}
	c.undo = nil
	for _, name := range setAside {
		// The output is whole by now, and a hidden file that stays is no part of it.
		_ = c.root.Remove(name)
	}
	return nil
}

// close takes back all that was not committed.
func (c *folderChange) close() {
	for _, undo := range slices.Backward(c.undo) {
		_ = undo() // the failure that led here was reported, and the other steps must still be tried
	}
	_ = c.root.Close()
}
