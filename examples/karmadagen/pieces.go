package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/karmadagen/karmadagen/internal/decode"
)

// pieceSize is how much of a List's items is gathered before it is handed on.
const pieceSize = 1 << 20

// exportPiece is a part of an export that can be parsed alone: a document, or some
// items of a List under a copy of the text that opened the List.
type exportPiece struct {
	opening, text []byte
	// linesLeftOut counts the file's lines before text that the piece does not hold.
	linesLeftOut int
	// unfinished marks a List that goes on, so that its kind may be still to come.
	unfinished bool
}

// cutExport cuts an export of any size, so that neither its text nor its trees
// need be in memory at once. It stops at the first error, which may be that of use.
func cutExport(file io.Reader, use func(exportPiece) error) error {
	// What has been read and not handed on is in memory, so this limit bounds that.
	unfinished := &boundedReader{Reader: decode.Text(file)}
	emit := func(piece exportPiece) error {
		unfinished.count = 0
		return use(piece)
	}
	text := bufio.NewReaderSize(unfinished, pieceSize)
	head, err := text.Peek(pieceSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if len(head) == pieceSize && looksLikeJSON(head) {
		return cutJSON(text, emit)
	}
	return cutYAML(text, emit)
}

// boundedReader fails once it has given more than a document may hold.
type boundedReader struct {
	io.Reader
	count int
}

func (r *boundedReader) Read(into []byte) (int, error) {
	if r.count > decode.MaxObjectDocument {
		return 0, decode.TooLarge(decode.MaxObjectDocument)
	}
	n, err := r.Reader.Read(into)
	r.count += n
	return n, err
}

// yamlCutter finds the lines of a YAML file before which it can be cut.
type yamlCutter struct {
	piece exportPiece
	lines int // read so far
	// inItems holds from a top-level "items:" until the next top-level key.
	inItems bool
	// itemsAt is where in the text the items begin, and indent the column of their dashes, or -1.
	itemsAt, indent int
	// tied is set by an anchor or a directive, on which any later line may depend.
	tied bool
}

func cutYAML(file *bufio.Reader, emit func(exportPiece) error) error {
	var cutter yamlCutter
	for startsLine := true; ; {
		line, err := file.ReadSlice('\n')
		if startsLine {
			if done := cutter.cutBefore(line); done != nil {
				if err := emit(*done); err != nil {
					return err
				}
			}
			cutter.lines++
		}
		cutter.add(line)
		startsLine = err == nil
		switch {
		case errors.Is(err, io.EOF):
			return emit(cutter.piece)
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

// add doubles the text's room when it is full. append's smaller steps would leave several copies of a huge document to the collector.
func (c *yamlCutter) add(line []byte) {
	text := c.piece.text
	if len(text)+len(line) > cap(text) {
		text = append(make([]byte, 0, 2*len(text)+len(line)), text...)
	}
	c.piece.text = append(text, line...)
}

// cutBefore takes note of a line, and returns the piece that ends before it, if one does.
func (c *yamlCutter) cutBefore(line []byte) (done *exportPiece) {
	content := bytes.TrimLeft(line, " ")
	column := len(line) - len(content)
	content = bytes.TrimSpace(content)
	switch {
	case c.tied, len(content) == 0, content[0] == '#':
		return nil
	case decode.StartsDocument(line):
		done = new(c.piece)
		*c = yamlCutter{piece: exportPiece{linesLeftOut: c.lines}, lines: c.lines}
	case c.inItems && (c.indent < 0 || column == c.indent) && content[0] == '-' && (len(content) == 1 || content[1] == ' '):
		c.indent = column
		if len(c.piece.text) >= pieceSize {
			done = c.cutItems()
		}
	case column == 0 || c.indent < 0:
		c.inItems = column == 0 && string(content) == "items:" && c.piece.opening == nil
		c.itemsAt, c.indent = len(c.piece.text)+len(line), -1
	}
	c.tied = line[0] == '%' || decode.MayDefineAnchor(line)
	return done
}

func (c *yamlCutter) cutItems() *exportPiece {
	done := c.piece
	done.unfinished = true
	opening := done.opening
	if opening == nil {
		opening = slices.Clone(done.text[:c.itemsAt])
	}
	c.piece = exportPiece{
		opening:      opening,
		text:         make([]byte, 0, pieceSize+pieceSize/8),
		linesLeftOut: c.lines - bytes.Count(opening, []byte("\n")),
	}
	return &done
}
