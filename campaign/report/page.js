// Sorts and filters the report's rows by their data attributes. Without it the page shows them all.
'use strict';

const filters = document.getElementById('filters');
const lists = [...document.querySelectorAll('.list')].map(list => ({
  list,
  rows: [...list.querySelectorAll('.finding')],
}));
const sorters = [...document.querySelectorAll('.head button')];

function matches(row, wanted) {
  const {verdict, stage, status, targets, title} = row.dataset;
  return (!wanted.verdict || wanted.verdict === verdict) &&
      (!wanted.stage || wanted.stage === stage) &&
      (!wanted.status || wanted.status === status) &&
      (!wanted.target || targets.split(' ').includes(wanted.target)) &&
      `${title} ${row.id}`.toLowerCase().includes(wanted.text.trim().toLowerCase());
}

function filter() {
  const wanted = Object.fromEntries(new FormData(filters));
  let shown = 0;
  let all = 0;
  for (const {list, rows} of lists) {
    for (const row of rows) row.hidden = !matches(row, wanted);
    const count = rows.filter(row => !row.hidden).length;
    list.hidden = count === 0;
    shown += count;
    all += rows.length;
  }
  filters.querySelector('output').value = `${shown} of ${all} shown`;
}

// A second click on a column turns the order round.
function sortBy(key, isDescending) {
  const collator = new Intl.Collator('en', {numeric: true});
  const sign = isDescending ? -1 : 1;
  for (const {list, rows} of lists) {
    rows.sort((a, b) => sign * collator.compare(a.dataset[key], b.dataset[key]));
    list.append(...rows);
  }
  for (const button of sorters) {
    button.dataset.order = button.value !== key ? '' : isDescending ? 'down' : 'up';
  }
}

// A link to a finding opens it, even if a filter had hidden it.
function reveal(hash) {
  const row = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!row?.matches('.finding')) return;
  if (row.hidden) {
    filters.reset();
    filter();
  }
  row.open = true;
  row.scrollIntoView();
}

if (filters) {
  filters.hidden = false;
  filters.addEventListener('input', filter);
  filters.addEventListener('change', filter);
  filters.addEventListener('submit', event => event.preventDefault());
  for (const button of sorters) {
    button.addEventListener('click', () => {
      const {order} = button.dataset;
      sortBy(button.value, order ? order === 'up' : button.value === 'seen');
    });
  }
  document.addEventListener('click', event => reveal(event.target.closest('a')?.hash ?? ''));
  addEventListener('hashchange', () => reveal(location.hash));
  // Going back to the page brings back what was chosen.
  addEventListener('pageshow', filter);
  filter();
  reveal(location.hash);
}
