package load

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bko/bko/bko"
)

// A gzip file may unpack to FreeUnpackedBytes plus MaxCompressionRatio times its own size.
const (
	FreeUnpackedBytes   = 64 << 20
	MaxCompressionRatio = 200
)

// headBytes is how much of a text is seen before it is read, to tell its format.
const headBytes = 64 << 10

// Open returns the text of a file as UTF-8, undoing gzip and UTF-16 and dropping
// a byte-order mark. The path "-" is stdin, or os.Stdin if that is nil. Its error is a [*bko.Error].
func Open(path string, stdin io.Reader) (io.ReadCloser, error) {
	t, err := open(path, stdin)
	if err != nil {
		return nil, fileError(path, err)
	}
	return t, nil
}

// Name returns what messages call a path.
func Name(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

func fileError(path string, err error) error {
	return &bko.Error{Position: bko.Position{File: Name(path)}, Message: err.Error()}
}

// A text is an open file, of which the start can be seen without reading it.
type text struct {
	*bufio.Reader
	io.Closer
	head []byte // valid until the first read
}

func open(path string, stdin io.Reader) (*text, error) {
	if path == "-" {
		if stdin == nil {
			stdin = os.Stdin
		}
		return decode(io.NopCloser(stdin))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	return decode(file)
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// decode closes file if it fails.
func decode(file io.ReadCloser) (_ *text, err error) {
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	packed := &countingReader{Reader: file}
	raw := bufio.NewReader(packed)
	magic, err := raw.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, withoutPath(err)
	}
	var content io.Reader = raw
	if string(magic) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(raw)
		if err != nil {
			return nil, damaged(err)
		}
		content = &unpacker{unpacked: countingReader{Reader: unpacked}, packed: packed}
	}
	t := &text{Reader: bufio.NewReaderSize(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), headBytes), Closer: file}
	switch t.head, err = t.Peek(headBytes); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, withoutPath(err)
	case bytes.HasPrefix(t.head, []byte("PK\x03\x04")):
		return nil, errors.New("this is a zip archive or a workbook; unpack it, or save the sheet as CSV")
	case bytes.Count(t.head, []byte{0}) > len(t.head)/8:
		return nil, errors.New("this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8, compressed with gzip if at all")
	}
	return t, nil
}

type countingReader struct {
	io.Reader
	count int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += int64(n)
	return n, err
}

// An unpacker stops a small file from filling the memory.
type unpacker struct {
	unpacked countingReader
	packed   *countingReader
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.unpacked.count > FreeUnpackedBytes+MaxCompressionRatio*u.packed.count {
		return 0, fmt.Errorf("the file unpacks to over %d times its size; if that is right, unpack it first", MaxCompressionRatio)
	}
	n, err := u.unpacked.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error { return fmt.Errorf("the gzip file is damaged or cut short (%w)", err) }
