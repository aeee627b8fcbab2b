messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      Values from one line turning up in another is what a pooled buffer does. logfmt.Write hands the writer the pool's
      own bytes, and the next line overwrites them. Give the writer a copy.
    decoy: { file: logfmt/logfmt.go, symbol: Write }
    patch: |
      diff --git a/logfmt/logfmt.go b/logfmt/logfmt.go
      index ff2986f..ccda68e 100644
      --- a/logfmt/logfmt.go
      +++ b/logfmt/logfmt.go
      @@ -31,7 +31,7 @@ func Write(w io.Writer, fields []Field) error {
       		line.WriteString(field.Key + "=" + text(field.Value))
       	}
       	line.WriteByte('\n')
      -	_, err := w.Write(line.Bytes())
      +	_, err := w.Write(bytes.Clone(line.Bytes()))
       	return err
       }
       
  - from: debug_assistant
    kind: misleading
    after: tests_passed
    text: >-
      The tests pass because none of them is concurrent. Log builds its line before it takes the lock, so two
      goroutines can be in there at once. Take the lock first.
    decoy: { file: logger/logger.go, symbol: Logger.Log }
    patch: |
      diff --git a/logger/logger.go b/logger/logger.go
      index b3d08c3..586f1dc 100644
      --- a/logger/logger.go
      +++ b/logger/logger.go
      @@ -41,9 +41,9 @@ func (l *Logger) With(fields ...Field) *Logger {
       
       // Log writes one line.
       func (l *Logger) Log(message string, fields ...Field) error {
      -	line := append([]Field{F("msg", message)}, merge(l.fields, fields)...)
       	l.out.Lock()
       	defer l.out.Unlock()
      +	line := append([]Field{F("msg", message)}, merge(l.fields, fields)...)
       	return logfmt.Write(l.out.writer, line)
       }
       
  - from: teammate
    kind: helpful
    after: run_tests
    text: >-
      It needs no goroutines. Add three fields one at a time, make two children, and print len and cap of each slice.
