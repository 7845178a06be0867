// Package tune writes mappings from sample documents and IDoc definitions, and
// changes mappings to suit new samples. [Infer] does the first, and [Tune] the second.
//
// The package has three jobs, and the name of a file starts with its job:
//
//   - observe_*.go read the inputs. For each document type they build an observation:
//     a tree of the elements that were seen, with counts and a few example texts.
//     Its size does not grow with the number of samples.
//   - choose_*.go turn an observation into entries of a mapping. They choose the
//     format of each field, the order of children, the tables, the views and the
//     names. Start at choose_mapping.go and choose_format.go.
//   - edit_*.go change an existing mapping. They compare it with an observation, choose
//     new entries in the same way, try the result on the samples, and list each [Change].
//
// Infer observes and chooses. Tune observes, chooses and edits. All three jobs use
// formats.go to try formats, and element.go for the one tree on which they all work.
package tune
