package bkb

import "fmt"

// An ExceptionError reports a rule that could switch itself off, which leaves its worlds undefined.
type ExceptionError struct {
	Head, Exception Variable
	// Name words those two in the message.
	Name func(Variable) string
}

func (e *ExceptionError) Error() string {
	return fmt.Sprintf("a rule for %s has the exception %s, which depends on that rule's own conclusion; drop the exception, or a rule between the two",
		e.Name(e.Head), e.Name(e.Exception))
}
