package tiled

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// minChunk is the least that a chunk counts towards maxCells, because
// starting a decompressor has a cost of its own.
const minChunk = 16 * 16

type format struct{ encoding, compression string }

func (f *file) chunks(layer *node) []Chunk {
	// TMX keeps the format and the chunks in <data>, and JSON in the layer.
	holder := layer
	if layer.name != "" {
		holder = layer.child("data")
	}
	form := format{holder.value("encoding"), holder.value("compression")}
	column, row := f.integer(layer, "x"), f.integer(layer, "y")

	var chunks []Chunk
	for n := range holder.list("chunk", "chunks") {
		c := f.chunk(n, cmp.Or(n.child("data"), n), form)
		if f.err != nil {
			return nil
		}
		c.Column, c.Row = column+f.integer(n, "x"), row+f.integer(n, "y")
		chunks = append(chunks, c)
	}
	if chunks != nil || f.infinite && isBlank(layer.child("data")) {
		return chunks
	}
	c := f.chunk(layer, layer.child("data"), form)
	c.Column, c.Row = column+f.integer(layer, "startx"), row+f.integer(layer, "starty")
	return []Chunk{c}
}

func isBlank(data *node) bool {
	return data == nil || strings.TrimSpace(data.text) == "" && data.child("tile") == nil
}

// chunk decodes the data of a rectangle whose size n gives.
func (f *file) chunk(n, data *node, form format) Chunk {
	width, height := f.positive(n, "width"), f.positive(n, "height")
	switch {
	case max(int64(width)*int64(height), minChunk) > int64(maxCells-f.cells):
		f.fail(n, "%d by %d tiles take the map past %d cells", width, height, maxCells)
	case data == nil:
		f.fail(n, "the tile layer has no data")
	}
	if f.err != nil {
		return Chunk{}
	}
	want := width * height
	f.cells += max(want, minChunk)

	c := Chunk{Width: width}
	var found int
	switch {
	case form.encoding == "base64":
		c.Cells = f.binaryCells(data, form.compression, want)
		found = len(c.Cells)
	case form.encoding != "" && form.encoding != "csv":
		f.fail(data, "unknown encoding %.40q", form.encoding)
	case data.child("tile") != nil:
		for tile := range data.list("tile", "tiles") {
			c.Cells = append(c.Cells, f.cell(tile, cmp.Or(tile.value("gid"), "0")))
		}
		found = len(c.Cells)
	default:
		c.Cells, found = f.textCells(data, want)
	}
	if found != want {
		f.fail(data, "tile data has %d cells, but %d by %d needs %d", found, width, height, want)
	}
	return c
}

// textCells counts the cells, and decodes them if there are as many as wanted.
func (f *file) textCells(data *node, want int) (cells []Cell, found int) {
	text := strings.TrimSuffix(strings.TrimSpace(data.text), ",")
	if text == "" {
		return nil, 0
	}
	if found = strings.Count(text, ",") + 1; found != want {
		return nil, found
	}
	cells = make([]Cell, 0, want)
	for field := range strings.SplitSeq(text, ",") {
		if cells = append(cells, f.cell(data, field)); f.err != nil {
			break
		}
	}
	return cells, found
}

func (f *file) cell(at *node, text string) Cell {
	text = strings.TrimSpace(text)
	// Scripts that keep a grid as floats write 1.0.
	gid, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 32)
	if err != nil {
		f.fail(at, "%.40q is not a tile number", text)
		return 0
	}
	f.checkCell(at, Cell(gid))
	return Cell(gid)
}

func (f *file) checkCell(at *node, c Cell) {
	if f.err == nil && !f.sets.covers(c) {
		f.fail(at, "tile %d is in no tileset", c.Number())
	}
}

func (f *file) binaryCells(data *node, compression string, want int) []Cell {
	packed, err := base64.StdEncoding.DecodeString(strings.NewReplacer(" ", "", "\t", "").Replace(data.text))
	if err != nil {
		f.fail(data, "tile data: %w", err)
		return nil
	}
	raw, err := f.inflate(packed, compression, 4*want)
	switch {
	case err != nil:
		f.fail(data, "%.40s tile data: %w", compression, err)
		return nil
	case len(raw)%4 != 0:
		f.fail(data, "tile data of %d bytes ends within a cell", len(raw))
	}
	cells := make([]Cell, len(raw)/4)
	for i := range cells {
		cells[i] = Cell(binary.LittleEndian.Uint32(raw[4*i:]))
		f.checkCell(data, cells[i])
	}
	return cells
}

// inflate decompresses data, giving up once it passes size bytes.
func (r *reader) inflate(data []byte, compression string, size int) (raw []byte, err error) {
	var stream io.Reader
	switch compression {
	case "":
		return data, nil
	case "zlib":
		stream, err = zlib.NewReader(bytes.NewReader(data))
	case "gzip":
		stream, err = gzip.NewReader(bytes.NewReader(data))
	case "zstd":
		return r.inflateZstd(data, size)
	default:
		err = errors.New("unknown compression")
	}
	if err != nil {
		return nil, err
	}
	raw, err = io.ReadAll(io.LimitReader(stream, int64(size)+1))
	if len(raw) > size {
		return nil, overflow(size)
	}
	return raw, err
}

// inflateZstd does not stream, because a stream allocates whatever window its header asks for.
func (r *reader) inflateZstd(data []byte, size int) (raw []byte, err error) {
	if r.zstd == nil {
		r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return nil, err
		}
	}
	raw, err = r.zstd.DecodeAll(data, make([]byte, 0, size))
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, overflow(size)
	}
	return raw, err
}

func overflow(size int) error {
	return fmt.Errorf("inflates to more than the %d bytes that its width and height need", size)
}
