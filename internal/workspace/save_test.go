package workspace_test

import (
	"testing"

	"github.com/bko/bko/internal/workspace"
)

type saving = workspace.SaveOptions

func TestSaveChangesOnlyTheEditedLines(t *testing.T) {
	for _, test := range []struct{ name, before, retract, add, after string }{
		{"comments and blank lines", "# top\n\nb  in B\na in A\n\n# end", "a in A", "c in C # new", "# top\n\nb  in B\n\n# end\nc in C # new\n"},
		{"a comment on the line", "  a in A   # why\n", "a in A", "", "  # why\n"},
		{"a # that starts no comment", "'#1' in c#\nb in B\n", "'#1' in c#", "", "b in B\n"},
		{"CRLF", "a in A\r\nb in B\r\n", "a in A", "c in C", "b in B\r\nc in C\r\n"},
		{"CR", "a in A\rb in B\rc in C\r", "b in B", "", "a in A\rc in C\r"},
		{"several on a line", "a in A, b in B, c in C # all\n", "b in B", "", "a in A, c in C # all\n"},
		{"a block on a line", "source s reliability 2 { a in A }\n", "a in A", "", "source s reliability 2 { }\n"},
		{"the first line of a block", "source s { a in A\n b in B }\n", "a in A", "", "source s {\n b in B }\n"},
		{"the last line of a block", "source s { a in A\n b in B } # end\n", "b in B", "", "source s { a in A\n } # end\n"},
		{"braces of a class", "source s {\n a in {a, b}\n}\n", "a in {a, b}", "", "source s {\n}\n"},
		{"OWL names", "names owl\na in A\n", "", "b in B", "names owl\na in A\nnames unique\nb in B\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := newDesk(t, "m.bko", "m.bko", test.before)
			if test.retract != "" {
				d.retract(test.retract)
			}
			if test.add != "" {
				d.add(test.add)
			}
			if !d.Unsaved() {
				t.Error("the edit does not count as unsaved")
			}
			d.must(d.save(saving{}))
			if d.wantFile("m.bko", test.after); d.Unsaved() {
				t.Error("there are unsaved changes after saving")
			}
		})
	}
}

func TestSetIsSavedInPlace(t *testing.T) {
	for _, test := range [][2]string{
		{"  P(a in A) = 70%    # why\nb  in B\n", "  P(a in A) = 0.5    # why\nb  in B\n"},
		{"a in A, b in B # both\r\n", "P(a in A) = 0.5\r\nb in B # both\r\n"},
		{"source s { a in A, b in B }\n", "source s { P(a in A) = 0.5\nb in B }\n"},
		{"A subClassOf B\n", "P(A subClassOf B) = 0.5\n"},
		{"Sky = blue\n", "P(Sky = blue) = 0.5\n"},
	} {
		d := newDesk(t, "m.bko", "m.bko", test[0])
		_, err := d.Set(t.Context(), "set", []workspace.Range{{From: 1, To: 1}}, "1/2")
		if d.must(err); !d.Unsaved() {
			t.Error("the edit does not count as unsaved")
		}
		d.must(d.save(saving{}))
		d.wantFile("m.bko", test[1])
	}
}

func TestSaveNeverOverwritesSilently(t *testing.T) {
	d := newDesk(t, "m.bko zoo.ttl", "m.bko", "a in A\n", "zoo.ttl", zoo, "other.bko", "precious in Data\n")
	d.add("b in A")
	wantError(t, d.save(saving{Path: "other.bko"}), "already exists")
	wantError(t, d.save(saving{Path: "zoo.ttl"}), "is an input")
	wantError(t, d.save(saving{Whole: true}), "is an input")
	wantError(t, d.save(saving{Path: "m.txt"}), "end the name in")
	wantError(t, d.save(saving{Path: "m.bif"}), "")
	d.write("m.bko", "c in A\n")
	wantError(t, d.save(saving{}), "has changed since it was read")
	d.wantFile("m.bko", "c in A\n")
	d.wantFile("other.bko", "precious in Data\n")
	d.wantFile("zoo.ttl", zoo)

	_, err := d.Load(t.Context(), "reload")
	d.must(err)
	d.must(d.save(saving{}))
	d.wantFile("m.bko", "c in A\nb in A\n")
	d.must(d.save(saving{Path: "other.bko", Force: true}))
	d.wantFile("other.bko", "c in A\nb in A\nimport \"zoo.ttl\"\n")
}

func TestSaveKeepsStatementsOfOtherFormats(t *testing.T) {
	for _, options := range []saving{{Path: "out/all.bko"}, {Path: "out/all.bko", Whole: true}, {Path: "out/all.ttl"}, {Path: "out/all.bko.gz"}} {
		d := newDesk(t, "in/m.bko zoo.ttl", "in/m.bko", "import \"rows.csv\" # rows\nP(B | Z) = 0.5\n", "in/rows.csv", "individual,class\nrex,A\n",
			"zoo.ttl", zoo, "typed.bko", "tom in A\n", "out/keep", "")
		d.add("tom in A")
		d.must(d.save(options))
		d.wantSameAs(options.Path)
		d.wantSameAs("in/m.bko", "zoo.ttl", "typed.bko")
	}
}

func TestRetractionFromAnotherFormatNeedsANewFile(t *testing.T) {
	d := newDesk(t, "m.bko zoo.ttl", "m.bko", "rex in A\n", "zoo.ttl", zoo)
	d.retract("A subClassOf Z")
	before := answers(t, d.Model(), d.Evidence())
	wantError(t, d.save(saving{}), "retracted or set in zoo.ttl")
	d.must(d.save(saving{Path: "new.bko"}))
	if d.wantSameAs("new.bko"); answers(t, d.Model(), d.Evidence()) != before {
		t.Error("saving changed the answers")
	}
}

func TestSaveEditsImportedRuleFiles(t *testing.T) {
	d := newDesk(t, "m.bko", "m.bko", "import \"part.bko\"\n", "part.bko", "# part\na in A\nb in A\n")
	d.retract("a in A")
	d.must(d.save(saving{}))
	d.wantFile("part.bko", "# part\nb in A\n")
}

func TestUndoAfterSavingToANewFile(t *testing.T) {
	d := newDesk(t, "m.bko", "m.bko", "a in A\n")
	d.add("b in A", "c in A")
	d.must(d.save(saving{Path: "copy.bko"}))
	if d.undo(1); !d.Unsaved() {
		t.Error("undoing past a save leaves nothing to save")
	}
	d.must(d.save(saving{}))
	d.wantFile("copy.bko", "a in A\nb in A\n")
	d.wantFile("m.bko", "a in A\n")
}
