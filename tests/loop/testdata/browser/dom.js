const outer = document.querySelector('.outer'), inner = document.getElementById('button');
Promise.resolve().then(() => console.log('promise 1'));
const text = document.createTextNode('');
new MutationObserver((records) => console.log('text', records.length)).observe(text, { characterData: true });
new MutationObserver((records) => console.log(records.map((r) => r.type + r.addedNodes.length).join()))
  .observe(document.body, { attributes: true, childList: true, subtree: true });
inner.textContent = 'go';
Promise.resolve().then(() => console.log('promise 2'));
text.data = 1; text.data = 2;
outer.classList.add('on'); outer.style.color = 'red';
document.body.appendChild(document.createElement('p'));
document.addEventListener('click', (e) => console.log('capture', e.target === inner, e.eventPhase), true);
inner.onclick = function () { console.log('inner', this.tagName); };
outer.addEventListener('click', (e) => { console.log('outer', outer.className); e.stopPropagation(); }, { once: true });
addEventListener('click', () => console.log('window'));
inner.click(); inner.click();
