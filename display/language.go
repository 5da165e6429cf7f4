package display

import "github.com/eigenbook/eigenbook/internal/locale"

// Language chooses the language of the library's table headings, figure labels
// and hints: "en", which is the default, or "zh" for Chinese. It applies to
// whatever is shown from then on. Your own names and titles stay as they are.
func Language(tag string) error { return locale.Set(tag) }
