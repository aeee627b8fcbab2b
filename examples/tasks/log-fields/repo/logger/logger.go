// Package logger writes structured lines.
package logger

import (
	"io"
	"slices"
	"sync"

	"example.test/logs/logfmt"
)

// Field is a key with its value.
type Field = logfmt.Field

// F makes a field.
func F(key string, value any) Field {
	return Field{Key: key, Value: value}
}

// output is shared by all the loggers that descend from one New.
type output struct {
	sync.Mutex
	writer io.Writer
}

// Logger adds its fields to every line.
type Logger struct {
	out    *output
	fields []Field
}

// New gives a logger with no fields.
func New(w io.Writer) *Logger {
	return &Logger{out: &output{writer: w}}
}

// With gives a child that has these fields too.
func (l *Logger) With(fields ...Field) *Logger {
	return &Logger{out: l.out, fields: merge(l.fields, fields)}
}

// Log writes one line.
func (l *Logger) Log(message string, fields ...Field) error {
	line := append([]Field{F("msg", message)}, merge(l.fields, fields)...)
	l.out.Lock()
	defer l.out.Unlock()
	return logfmt.Write(l.out.writer, line)
}

// merge lays added over fields. It copies only when it must, since most lines replace nothing.
func merge(fields, added []Field) []Field {
	for _, field := range added {
		at := slices.IndexFunc(fields, func(f Field) bool { return f.Key == field.Key })
		if at < 0 {
			fields = append(fields, field)
			continue
		}
		fields = slices.Clone(fields)
		fields[at] = field
	}
	return fields
}
