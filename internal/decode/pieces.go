package decode

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
)

// pieceSize is how much of a List's items is gathered before it is handed on.
const pieceSize = 1 << 20

// Piece is a part of an export that can be parsed alone: a document, or some
// items of a List under a copy of the text that opened the List.
type Piece struct {
	opening, text []byte
	// linesLeftOut counts the file's lines before text that the piece does not hold.
	linesLeftOut int
	// unfinished marks a List that goes on, so that its kind may be still to come.
	unfinished bool
}

// Pieces cuts an export of any size, so that neither its text nor its trees
// need be in memory at once. It stops after an error.
func Pieces(file io.Reader) iter.Seq2[Piece, error] {
	return func(yield func(Piece, error) bool) {
		emit := func(piece Piece) bool { return yield(piece, nil) }
		if err := cut(bufio.NewReaderSize(file, pieceSize), emit); err != nil {
			yield(Piece{}, err)
		}
	}
}

func cut(file *bufio.Reader, emit func(Piece) bool) error {
	head, err := file.Peek(pieceSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if utf16Order(head) != nil {
		text, err := readUTF16(file)
		if err != nil {
			return err
		}
		return cut(bufio.NewReaderSize(bytes.NewReader(text), pieceSize), emit)
	}
	large := len(head) == pieceSize
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		head = head[len(byteOrderMark):]
		_, _ = file.Discard(len(byteOrderMark)) // it was just peeked
	}
	if large && looksLikeJSON(head) {
		return cutJSON(file, emit)
	}
	return cutYAML(file, emit)
}

// readUTF16 converts the whole file, since only a desktop's shell writes one.
func readUTF16(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, 2*maxObjectDocument+1))
	if err != nil {
		return nil, err
	}
	if len(data) > 2*maxObjectDocument {
		return nil, errors.New("the file is too large to be read as UTF-16: save it as UTF-8")
	}
	return cleanText(data)
}

// yamlCutter finds the lines of a YAML file before which it can be cut.
type yamlCutter struct {
	piece Piece
	lines int // read so far
	// inItems holds from a top-level "items:" until the next top-level key.
	inItems bool
	// itemsAt is where in the text the items begin, and indent the column of their dashes, or -1.
	itemsAt, indent int
	// tied is set by an anchor or a directive, on which any later line may depend.
	tied bool
}

func cutYAML(file *bufio.Reader, emit func(Piece) bool) error {
	var cutter yamlCutter
	for startsLine := true; ; {
		line, err := file.ReadSlice('\n')
		if startsLine {
			if done := cutter.cutBefore(line); done != nil && !emit(*done) {
				return nil
			}
			cutter.lines++
		}
		cutter.piece.text = append(cutter.piece.text, line...)
		startsLine = err == nil
		switch {
		case len(cutter.piece.text) > maxObjectDocument:
			return errTooLarge(maxObjectDocument)
		case errors.Is(err, io.EOF):
			emit(cutter.piece)
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

// cutBefore takes note of a line, and returns the piece that ends before it, if one does.
func (c *yamlCutter) cutBefore(line []byte) (done *Piece) {
	content := bytes.TrimLeft(line, " ")
	column := len(line) - len(content)
	content = bytes.TrimSpace(content)
	switch {
	case c.tied, len(content) == 0, content[0] == '#':
		return nil
	case startsDocument(line):
		done = new(c.piece)
		*c = yamlCutter{piece: Piece{linesLeftOut: c.lines}, lines: c.lines}
	case c.inItems && (c.indent < 0 || column == c.indent) && content[0] == '-' && (len(content) == 1 || content[1] == ' '):
		c.indent = column
		if len(c.piece.text) >= pieceSize {
			done = c.cutItems()
		}
	case column == 0 || c.indent < 0:
		c.inItems = column == 0 && string(content) == "items:" && c.piece.opening == nil
		c.itemsAt, c.indent = len(c.piece.text)+len(line), -1
	}
	c.tied = line[0] == '%' || mayDefineAnchor(line)
	return done
}

func (c *yamlCutter) cutItems() *Piece {
	done := c.piece
	done.unfinished = true
	opening := done.opening
	if opening == nil {
		opening = slices.Clone(done.text[:c.itemsAt])
	}
	c.piece = Piece{
		opening:      opening,
		text:         make([]byte, 0, pieceSize+pieceSize/8),
		linesLeftOut: c.lines - bytes.Count(opening, []byte("\n")),
	}
	return &done
}
