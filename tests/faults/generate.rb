# JSON.generate over sorted keys. Each line in is a text in hex; so is each line out.
require "json"

def sorted(value)
  return value.map { |each| sorted(each) } if value.is_a?(Array)

  value.is_a?(Hash) ? value.sort_by(&:first).to_h.transform_values { |each| sorted(each) } : value
end

$stdin.each_line(chomp: true) do |line|
  puts JSON.generate(sorted(JSON.parse([line].pack("H*")))).unpack1("H*")
rescue JSON::JSONError, EncodingError
  puts "refused"
end
