// Package logfmt writes fields as one line of key=value pairs.
package logfmt

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Field is one pair of a line.
type Field struct {
	Key   string
	Value any
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Write sends the whole line to w in one call.
func Write(w io.Writer, fields []Field) error {
	line := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(line)
	line.Reset()
	for i, field := range fields {
		if i > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(field.Key + "=" + text(field.Value))
	}
	line.WriteByte('\n')
	_, err := w.Write(line.Bytes())
	return err
}

func text(value any) string {
	plain := fmt.Sprint(value)
	if plain == "" || strings.ContainsAny(plain, ` ="`) || strings.ContainsFunc(plain, unicode.IsControl) {
		return strconv.Quote(plain)
	}
	return plain
}
