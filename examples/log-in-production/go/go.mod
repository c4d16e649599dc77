module example.com/service

go 1.24

require (
	example.com/starter v0.0.0
	github.com/anthropics/anthropic-sdk-go v1.19.0
)

require (
	github.com/gowebpki/jcs v1.0.2 // indirect
	github.com/tidwall/gjson v1.18.0 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.2.1 // indirect
	github.com/tidwall/sjson v1.2.5 // indirect
)

// Where `samebytes init go` wrote the hook. With a published module this line goes.
replace example.com/starter => ../go-hook
