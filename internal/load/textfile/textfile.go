// Package textfile reads text of bounded size, in the encodings that editors
// and spreadsheets save it in.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// ErrTooLarge marks the error of a file that is past the caller's limit.
var ErrTooLarge = errors.New("the file is larger")

// ReadAll is [io.ReadAll] for at most limit bytes.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	var data bytes.Buffer
	// Growing by steps would take three times the file's size.
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil {
			data.Grow(int(min(max(info.Size(), 0), int64(limit))) + 1 + bytes.MinRead)
		}
	}
	_, err := data.ReadFrom(io.LimitReader(r, int64(limit)+1))
	if data.Len() > limit {
		return nil, tooLarge(limit)
	}
	return data.Bytes(), err
}

// Read returns the text in r as UTF-8 with no byte order mark. The limit holds
// both for the file and for the result. A file that is neither UTF-8 nor
// UTF-16 is taken for Windows-1252, and reported as guessed.
func Read(r io.Reader, limit int) (text []byte, guessed bool, err error) {
	if text, err = ReadAll(r, limit); err != nil {
		return nil, false, err
	}
	from, err := detect(text)
	if err != nil {
		return nil, false, err
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if from != nil {
		text, err = decode(text, from, limit)
	}
	return text, from == charmap.Windows1252, err
}

// From returns a function that reads r when given a limit.
func From(r io.Reader) func(limit int) ([]byte, error) {
	return func(limit int) ([]byte, error) {
		text, _, err := Read(r, limit)
		return text, err
	}
}

// decode measures the result before it takes the memory for it.
func decode(data []byte, from encoding.Encoding, limit int) ([]byte, error) {
	decoded := func() io.Reader { return from.NewDecoder().Reader(bytes.NewReader(data)) }
	size, err := io.Copy(io.Discard, decoded())
	if err != nil {
		return nil, err
	}
	if size > int64(limit) {
		return nil, fmt.Errorf("as UTF-8, %w", tooLarge(limit))
	}
	text := make([]byte, size, size+1) // with room for a last line end
	_, err = io.ReadFull(decoded(), text)
	return text, err
}

func tooLarge(limit int) error { return fmt.Errorf("%w than %d MiB", ErrTooLarge, limit>>20) }

// detect returns nil for UTF-8.
func detect(data []byte) (encoding.Encoding, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	// Headings and tags are ASCII, so UTF-16 without a mark has zeros in every other byte.
	var zeros [2]int
	sample := data[:min(len(data), 256)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	order := unicode.LittleEndian
	switch {
	case starts("PK\x03\x04"), starts("\xD0\xCF\x11\xE0"):
		return nil, errors.New("this is a workbook or an archive, not text: save it as CSV, or unpack it")
	case starts("\xFF\xFE\x00\x00"), starts("\x00\x00\xFE\xFF"):
		return nil, errors.New("the text is in UTF-32: save it as UTF-8")
	case starts("\xFF\xFE"), zeros[1]-zeros[0] > len(sample)/4:
	case starts("\xFE\xFF"), zeros[0]-zeros[1] > len(sample)/4:
		order = unicode.BigEndian
	case utf8.Valid(data):
		return nil, nil
	default:
		return charmap.Windows1252, nil
	}
	if len(data)%2 != 0 {
		return nil, errors.New("the UTF-16 text ends in half a character")
	}
	return unicode.UTF16(order, unicode.UseBOM), nil
}
