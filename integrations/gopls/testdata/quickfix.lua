-- Prints detvet's diagnostics in the open file, applies a quick fix as a user would, saves, and prints them again.

local function await(what, test)
  assert(vim.wait(180000, test, 50), 'timed out waiting for ' .. what)
end

local function from(source)
  return vim.tbl_filter(function(d) return d.source == source end, vim.diagnostic.get(0))
end

local function show(when)
  for _, source in ipairs({ 'mapiter', 'keydrift', 'deterministic', 'doubtful' }) do
    for _, d in ipairs(from(source)) do
      io.stdout:write(('%s: %s %s\n'):format(when, source, vim.diagnostic.severity[d.severity]))
    end
  end
end

await('the diagnostic', function() return #from('mapiter') > 0 end)
show('before')

local leak = from('mapiter')[1]
vim.api.nvim_win_set_cursor(0, { leak.lnum + 1, leak.col })
vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item) return item.action.title == 'Range over sorted keys' end))
end
vim.cmd.normal('gra')
await('the quick fix', function() return vim.bo.modified end)
vim.cmd('silent write')

await('the diagnostic to go', function() return #from('mapiter') == 0 and #from('deterministic') > 0 end)
show('after')
