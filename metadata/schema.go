package metadata

import _ "embed"

// JSONSchema describes a mapping file, for editors. [Parse] checks more than it can say.
//
//go:embed mapping.schema.json
var JSONSchema string
