package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = 0xFEFF

// ReadAll is [io.ReadAll] for at most limit bytes, a whole number of MiB.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("the file is larger than %d MiB", limit>>20)
	}
	return data, err
}

// readText returns the content of r in UTF-8, with "\n" ending every line.
func readText(r io.Reader) (string, error) {
	data, err := ReadAll(r, MaxBytes)
	if err != nil {
		return "", err
	}
	text, err := decode(data)
	if err != nil {
		return "", err
	}
	text = strings.TrimPrefix(text, string(rune(byteOrderMark)))
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text, nil
}

func decode(data []byte) (string, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	// Headings are ASCII, so UTF-16 without a mark has zeros in every other byte.
	var zeros [2]int
	sample := data[:min(len(data), 256)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case starts("PK\x03\x04"), starts("\xD0\xCF\x11\xE0"):
		return "", errors.New("this is a workbook or an archive, not text: save it as CSV")
	case starts("\xFF\xFE\x00\x00"), starts("\x00\x00\xFE\xFF"):
		return "", errors.New("the text is in UTF-32: save it as UTF-8")
	case starts("\xFF\xFE"), zeros[1]-zeros[0] > len(sample)/4:
		return decodeUTF16(data, binary.LittleEndian)
	case starts("\xFE\xFF"), zeros[0]-zeros[1] > len(sample)/4:
		return decodeUTF16(data, binary.BigEndian)
	case utf8.Valid(data):
		return string(data), nil
	}
	return decodeWindows1252(bytes.TrimPrefix(data, []byte("\xEF\xBB\xBF"))), nil
}

func decodeUTF16(data []byte, order binary.ByteOrder) (string, error) {
	if len(data)%2 != 0 {
		return "", errors.New("the UTF-16 text ends in half a character")
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units)), nil
}

func decodeWindows1252(data []byte) string {
	// It differs from Latin-1 only in these, from 0x80 up.
	own := []rune("€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ")
	var text strings.Builder
	text.Grow(len(data))
	for _, b := range data {
		r := rune(b)
		if i := int(b) - 0x80; i >= 0 && i < len(own) {
			r = own[i]
		}
		text.WriteRune(r)
	}
	return text.String()
}
