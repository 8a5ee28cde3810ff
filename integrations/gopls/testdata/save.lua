-- Saves the open file, and prints the quickfix list.

vim.cmd('silent write')
for _, item in ipairs(vim.fn.getqflist()) do
  io.stdout:write(('%s:%d %s %s\n'):format(vim.fs.basename(vim.fn.bufname(item.bufnr)), item.lnum, item.type, item.text))
end
