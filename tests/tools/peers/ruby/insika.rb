# An adapter for the checkout of insika that the first argument names.
require "json"

lib = File.join(File.expand_path(ARGV.fetch(0)), "lib", "insika")
require File.join(lib, "prefix_fingerprint")
require File.join(lib, "version") if File.exist?(File.join(lib, "version.rb"))

# insika's own fragment needs Ruby 3.2, and 0.3.0 reads only these two of its fields.
Fragment = Struct.new(:source, :content)

def by_name(links)
  links&.to_h { |link| link.values_at("name", "digest") }
end

def result(request)
  case request["op"]
  when "hello"
    version = defined?(Insika::VERSION) ? Insika::VERSION : "unknown"
    { protocol: 1, name: "insika", version: version, ops: %w[chain invalidation] }
  when "chain"
    fragments = request["fragments"].map { |each| Fragment.new(each["source"], each["content"]) }
    digests = Insika::PrefixFingerprint.compute(fragments, tool_serial: request["tool_serial"])
    digests.map { |name, digest| { name: name, digest: digest } }
  when "invalidation"
    Insika::PrefixFingerprint.invalidation_reason(by_name(request["current"]), by_name(request["previous"]))
  end
end

$stdout.sync = true
$stdin.each_line do |line|
  request = JSON.parse(line)
  puts JSON.generate({ id: request["id"], result: result(request) })
end
